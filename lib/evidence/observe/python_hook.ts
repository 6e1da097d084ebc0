import sitecustomize from "../../../templates/observers/sitecustomize.py" with { type: "text" };
import init from "../../../templates/observers/cockpit_observer/__init__.py" with { type: "text" };
import bookkeeping from "../../../templates/observers/cockpit_observer/bookkeeping.py" with { type: "text" };
import builtPaths from "../../../templates/observers/cockpit_observer/built_paths.py" with { type: "text" };
import callers from "../../../templates/observers/cockpit_observer/callers.py" with { type: "text" };
import databases from "../../../templates/observers/cockpit_observer/databases.py" with { type: "text" };
import files from "../../../templates/observers/cockpit_observer/files.py" with { type: "text" };
import givenPaths from "../../../templates/observers/cockpit_observer/given_paths.py" with { type: "text" };
import globs from "../../../templates/observers/cockpit_observer/globs.py" with { type: "text" };
import harmless from "../../../templates/observers/cockpit_observer/harmless.py" with { type: "text" };
import hdf5 from "../../../templates/observers/cockpit_observer/hdf5.py" with { type: "text" };
import installed from "../../../templates/observers/cockpit_observer/installed.py" with { type: "text" };
import launches from "../../../templates/observers/cockpit_observer/launches.py" with { type: "text" };
import libraries from "../../../templates/observers/cockpit_observer/libraries.py" with { type: "text" };
import loading from "../../../templates/observers/cockpit_observer/loading.py" with { type: "text" };
import log from "../../../templates/observers/cockpit_observer/log.py" with { type: "text" };
import marker from "../../../templates/observers/cockpit_observer/marker.py" with { type: "text" };
import native from "../../../templates/observers/cockpit_observer/native.py" with { type: "text" };
import notebooks from "../../../templates/observers/cockpit_observer/notebooks.py" with { type: "text" };
import opencv from "../../../templates/observers/cockpit_observer/opencv.py" with { type: "text" };
import parsers from "../../../templates/observers/cockpit_observer/parsers.py" with { type: "text" };
import paths from "../../../templates/observers/cockpit_observer/paths.py" with { type: "text" };
import probes from "../../../templates/observers/cockpit_observer/probes.py" with { type: "text" };
import prose from "../../../templates/observers/cockpit_observer/prose.py" with { type: "text" };
import stdin from "../../../templates/observers/cockpit_observer/stdin.py" with { type: "text" };
import testSearch from "../../../templates/observers/cockpit_observer/test_search.py" with { type: "text" };
import variables from "../../../templates/observers/cockpit_observer/variables.py" with { type: "text" };
import wrapping from "../../../templates/observers/cockpit_observer/wrapping.py" with { type: "text" };

const MODULES = {
  __init__: init,
  bookkeeping,
  built_paths: builtPaths,
  callers,
  databases,
  files,
  given_paths: givenPaths,
  globs,
  harmless,
  hdf5,
  installed,
  launches,
  libraries,
  loading,
  log,
  marker,
  native,
  notebooks,
  opencv,
  parsers,
  paths,
  probes,
  prose,
  stdin,
  test_search: testSearch,
  variables,
  wrapping,
};

/**
 * The Python hook's files, by their paths in the folder that `PYTHONPATH` names. flake8 and other tools search hidden
 * and ignored folders too, so only the file that Python must find by itself ends in `.py`.
 */
export const PYTHON_HOOK = {
  "sitecustomize.py": sitecustomize,
  ...Object.fromEntries(Object.entries(MODULES).map(([name, text]) => [`cockpit_observer/${name}.hook`, text])),
};
