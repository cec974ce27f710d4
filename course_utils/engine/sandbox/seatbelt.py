"""Confine this process with Seatbelt, the sandbox of macOS. This has never run on a real Mac.

Apple does not document the profile's language. Each rule follows the public profiles of Chromium
(sandbox/policy/mac), Nix (sandbox-defaults.sb) or Codex (seatbelt_base_policy.sbpl).

Each child runs this file as a script. There is no warm parent, since Apple's libraries, Accelerate
among them, can crash after a fork.
"""

import ctypes
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from course_utils.engine.sandbox import child, wire
from course_utils.engine.sandbox.libraries import hidden_folders, readable_paths

_SYSTEM_PATHS = (
    # Libraries, such as the Accelerate framework that NumPy uses.
    "/System/Library/Frameworks",
    "/System/Library/PrivateFrameworks",
    "/System/Cryptexes/OS",
    "/System/Volumes/Preboot/Cryptexes/OS",
    # Rosetta, for an Intel Python on Apple silicon.
    "/Library/Apple/usr/libexec/oah",
    # Public data that libraries read.
    "/System/Library/CoreServices/SystemVersion.plist",
    "/System/Library/CoreServices/SystemVersionCompat.plist",
    "/System/Library/Fonts",
    "/usr/share",
    "/private/var/db/timezone",
    # `mimetypes` fails if this exists and cannot be read.
    "/private/etc/apache2/mime.types",
    "/dev/random",
)
# Where two rules match, the later one holds.
_FIXED_RULES = """\
(version 1)
(deny default)

; These are allowed unless they are named. The first shows other processes' environments.
(deny process-info*)
(allow process-info-pidinfo (target self))
(deny file-link)
; F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file that is open only for reading.
(deny system-fcntl (fcntl-command 80 110))

(allow signal (target self))
(allow sysctl-read
  (sysctl-name-prefix "hw.")
  (sysctl-name "kern.hostname")
  (sysctl-name "kern.maxfilesperproc")
  (sysctl-name "kern.osproductversion")
  (sysctl-name "kern.osrelease")
  (sysctl-name "kern.ostype")
  (sysctl-name "kern.osvariant_status")
  (sysctl-name "kern.osversion")
  (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.version"))

; To resolve a path, Python looks at each folder and link on the way.
(allow file-read-metadata)
(allow file-write-data (literal "/dev/null"))
"""
_SCRATCH_RULES = """\
(allow file-read* file-write* (subpath (param "SCRATCH")))
; Otherwise the child could put a link in the place of its folder.
(deny file-write-unlink (literal (param "SCRATCH")))
"""


def make_profile(
    readable: Sequence[Path], hidden: Sequence[Path], scratch: Path
) -> tuple[str, dict[str, Path]]:
    """Return a profile and its parameters. No path is in the profile, so none can change a rule.

    Seatbelt judges a path by where its links lead, and /tmp, /var and /etc lead into /private.
    """
    rules, parameters = [_FIXED_RULES], {"SCRATCH": scratch.resolve()}
    for number, path in enumerate(readable):
        name = f"READABLE_{number}"
        extent = "subpath" if path.is_dir() else "literal"
        rules.append(f'(allow file-read* file-map-executable ({extent} (param "{name}")))')
        parameters[name] = path.resolve()
    for number, path in enumerate(hidden):
        name = f"HIDDEN_{number}"
        rules.append(f'(deny file-read* file-map-executable (subpath (param "{name}")))')
        parameters[name] = path.resolve()
    return "\n".join([*rules, _SCRATCH_RULES]), parameters


def confine_this_process(private: Sequence[Path], libraries: Sequence[str]) -> None:
    """Give up everything but the libraries and the working folder. Raise OSError on failure."""
    system_paths = [path for path in map(Path, _SYSTEM_PATHS) if path.exists()]
    readable = [path.resolve() for path in (*readable_paths(libraries), *system_paths)]
    # A private folder may hold the libraries, as a course's may hold its virtual environment.
    hidden = [
        folder
        for folder in sorted(hidden_folders(readable, private))
        if any(folder.is_relative_to(path) for path in readable)
    ]
    scratch = Path.cwd()
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
    tempfile.tempdir = None
    _apply(*make_profile(readable, hidden, scratch))


def _apply(profile: str, parameters: dict[str, Path]) -> None:
    # Names and values take turns, and a null pointer ends the list.
    words = [os.fsencode(word) for pair in parameters.items() for word in pair]
    word_array = (ctypes.c_char_p * (len(words) + 1))(*words, None)
    no_flags, error = ctypes.c_uint64(0), ctypes.c_char_p()
    start_sandbox = ctypes.CDLL("/usr/lib/libSystem.B.dylib").sandbox_init_with_parameters
    if start_sandbox(profile.encode(), no_flags, word_array, ctypes.byref(error)):
        cause = (error.value or b"").decode(errors="replace")
        raise OSError(f"macOS did not accept the profile: {cause}")


def main(program_name: str, modules: str, *private: str) -> None:
    """Be a child: import the libraries, confine this process, and serve the grader."""
    connection = child.connect_to_grader()
    libraries = modules.split()
    try:
        # First, since an import may need more than a confined child has, such as a cache.
        program = child.load_program(program_name, preload=True, libraries=libraries)
        address_space = child.address_space()
        confine_this_process(list(map(Path, private)), libraries)
    except Exception as error:
        connection.sendall(wire.REFUSED + wire.error_text(error))
        return
    child.serve(connection, program, address_space)


if __name__ == "__main__":
    main(*sys.argv[1:])
