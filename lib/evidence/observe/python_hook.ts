import sitecustomize from "../../../templates/observers/sitecustomize.py" with { type: "text" };
import init from "../../../templates/observers/cockpit_observer/__init__.py" with { type: "text" };
import bookkeeping from "../../../templates/observers/cockpit_observer/bookkeeping.py" with { type: "text" };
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
import testSearch from "../../../templates/observers/cockpit_observer/test_search.py" with { type: "text" };
import variables from "../../../templates/observers/cockpit_observer/variables.py" with { type: "text" };
import wrapping from "../../../templates/observers/cockpit_observer/wrapping.py" with { type: "text" };

/** The Python hook's files, by their paths in the folder that `PYTHONPATH` names. */
export const PYTHON_HOOK = {
  "sitecustomize.py": sitecustomize,
  "cockpit_observer/__init__.py": init,
  "cockpit_observer/bookkeeping.py": bookkeeping,
  "cockpit_observer/callers.py": callers,
  "cockpit_observer/databases.py": databases,
  "cockpit_observer/files.py": files,
  "cockpit_observer/given_paths.py": givenPaths,
  "cockpit_observer/globs.py": globs,
  "cockpit_observer/harmless.py": harmless,
  "cockpit_observer/hdf5.py": hdf5,
  "cockpit_observer/installed.py": installed,
  "cockpit_observer/launches.py": launches,
  "cockpit_observer/libraries.py": libraries,
  "cockpit_observer/loading.py": loading,
  "cockpit_observer/log.py": log,
  "cockpit_observer/marker.py": marker,
  "cockpit_observer/native.py": native,
  "cockpit_observer/notebooks.py": notebooks,
  "cockpit_observer/opencv.py": opencv,
  "cockpit_observer/parsers.py": parsers,
  "cockpit_observer/paths.py": paths,
  "cockpit_observer/probes.py": probes,
  "cockpit_observer/prose.py": prose,
  "cockpit_observer/test_search.py": testSearch,
  "cockpit_observer/variables.py": variables,
  "cockpit_observer/wrapping.py": wrapping,
};
