# Stands between just-bash and the user's Python. just-bash indents a script into a wrapper of its
# own, which changes multi-line strings and line numbers, and it cannot import from the workspace.
# This file gets that treatment in its place, so it must hold no multi-line string.
import builtins
import errno
import io
import linecache
import os
import runpy
import sys
import traceback
import types

LARGEST_FILE = 8 * 1024 * 1024
# Where just-bash mounts its in-memory files. It is not the real host.
MOUNT = "/host"
plain_open = builtins.open


def checked_open(file, mode="r", *args, **kwargs):
    # Left alone, a larger file reads as missing, and appending to one would empty it.
    if isinstance(file, os.PathLike):
        file = os.fspath(file)
    if isinstance(file, str) and "w" not in mode and os.path.isfile(file):
        if os.stat(file).st_size > LARGEST_FILE:
            raise OSError(errno.EFBIG, "Python in this sandbox opens files of up to 8 MB", file)
    return plain_open(file, mode, *args, **kwargs)


def run_source(source, name, folder):
    sys.path.insert(0, MOUNT + os.path.abspath(folder))
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    module = types.ModuleType("__main__")
    module.__file__ = name
    launcher = sys.modules["__main__"]
    sys.modules["__main__"] = module
    try:
        exec(compile(source, name, "exec"), module.__dict__)
    finally:
        sys.modules["__main__"] = launcher
        # A file is written when it is closed, and scripts leave theirs open.
        for value in list(module.__dict__.values()):
            if isinstance(value, io.IOBase) and value not in (sys.stdout, sys.stderr):
                value.close()


def launch(words):
    while words and words[0] in ("-u", "-B", "-I", "-E", "-s", "-S", "-q"):
        words = words[1:]
    first = words[0] if words else "-"
    sys.argv = words or [""]
    if first in ("-V", "--version"):
        print("Python", sys.version.split()[0])
    elif first == "-c":
        sys.argv = ["-c", *words[2:]]
        run_source(words[1], "<command>", ".")
    elif first == "-m":
        sys.argv = words[1:]
        sys.path.insert(0, MOUNT + os.getcwd())
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    elif first == "-":
        run_source(sys.stdin.read(), "<stdin>", ".")
    else:
        with open(first, encoding="utf-8-sig") as script:
            source = script.read()
        run_source(source, first, os.path.dirname(first) or ".")


builtins.open = io.open = checked_open
sys.dont_write_bytecode = True
sys.path.insert(0, MOUNT + "/workspace")
try:
    launch(sys.argv[2:])
except SystemExit as leaving:
    if not isinstance(leaving.code, (int, type(None))):
        print(leaving.code, file=sys.stderr)
    raise
except BaseException as error:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if "_jb_script" not in frame.filename]
    sys.stderr.write("".join(report.format()))
    sys.exit(1)
