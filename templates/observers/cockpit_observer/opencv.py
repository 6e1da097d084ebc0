"""Reports the files that OpenCV is given."""

from __future__ import annotations

import os

from .given_paths import (
    apply_rules,
    argument_at,
    paths_in,
    reads,
    report_opened,
    report_unfollowed,
    report_use,
    writes,
)
from .log import TRACED, is_file, report
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .given_paths import Rule
    from .wrapping import Call

# In the flags of a FileStorage: whether it reads, writes or appends, and whether its text is the content and no path.
STORAGE_MODE_BITS = 3
STORAGE_IN_MEMORY = 4


def opens_video(verb: str, position: int) -> Rule:
    def before(call: Call) -> None:
        for path in paths_in(argument_at(call, position)):
            report_use(verb, path)
            # A numbered series of images, or a pipeline.
            if "%" in path or " ! " in path:
                report_unfollowed("cv2")

    return lambda owner, name: wrap(owner, name, before)


def opens_storage(position: int) -> Rule:
    def before(call: Call) -> None:
        flags = call.argument(position + 1, "flags", 0)
        if flags & STORAGE_IN_MEMORY:
            return
        for path in paths_in(argument_at(call, position)):
            report_opened(path.partition("?")[0], "rwa"[flags & STORAGE_MODE_BITS])

    return lambda owner, name: wrap(owner, name, before)


def unfollowed_if_given_text(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        paths = paths_in([it for it in (*call.arguments, *call.options.values()) if isinstance(it, (str, os.PathLike))])
        if paths:
            report_unfollowed(f"cv2.{name}")
        for path in filter(is_file, paths):
            report_use("read", path)

    wrap(owner, name, before)


OPENCV = {
    "imread imreadmulti imreadanimation imreadWithMetadata imcount haveImageReader readOpticalFlow": reads(0),
    "imwrite imwritemulti imwriteanimation imwriteWithMetadata writeOpticalFlow": writes(0),
    # Methods come first, while the name still stands for the real class.
    "VideoCapture.open": opens_video("read", 1),
    "VideoWriter.open": opens_video("replace", 1),
    "FileStorage.open": opens_storage(1),
    "CascadeClassifier.load": reads(1),
    "VideoCapture": opens_video("read", 0),
    "VideoWriter": opens_video("replace", 0),
    "FileStorage": opens_storage(0),
    "CascadeClassifier": reads(0),
}
OPENCV_FILE_VERBS = ("load", "save", "read", "write", "create", "import", "open")
OPENCV_MODEL_CLASSES = ("Model", "HOGDescriptor", "WeChatQRCode", "BarcodeDetector")


@when_imported("cv2")
def watch_opencv(cv2: Any) -> None:
    """Beside the functions for images, hundreds take the path of a model, which may name further files."""
    known = {name for names in OPENCV for name in names.split()}

    def watch_members(owner: Any) -> None:
        for name, member in list(vars(owner).items()):
            if name in known or name.startswith("_") or name.endswith("fourcc"):
                continue
            if isinstance(member, (type, type(os))):
                is_own = isinstance(member, type) or member.__name__ == f"{owner.__name__}.{name}"
                if is_own and member not in seen:
                    seen.add(member)
                    watch_members(member)
                if isinstance(member, type) and name.endswith(OPENCV_MODEL_CLASSES):
                    unfollowed_if_given_text(owner, name)
            elif any(verb in name.lower() for verb in OPENCV_FILE_VERBS) and callable(getattr(owner, name)):
                unfollowed_if_given_text(owner, name)

    seen: set[Any] = set()
    if not TRACED:
        watch_members(cv2)
        apply_rules(cv2, OPENCV)
        report("followed", "cv2")
