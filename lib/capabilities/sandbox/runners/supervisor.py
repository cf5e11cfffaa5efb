"""Process 1 of a bubblewrap sandbox: unpacks the workspace, runs one command, and reports back.

Every path is resolved here, inside the sandbox, so no link can lead the server to a file of its
own. The messages are those of lib/platform/child/frames.mjs.
"""

import ctypes
import hashlib
import json
import os
import resource
import select
import signal
import stat
import sys
import time

WORKSPACE = "/workspace"
SCRATCH = ["/tmp", "/dev/shm"]
CHUNK = 256 * 1024
WATCH_SECONDS = 0.025
LONGEST_PATH = 1024
PR_SET_DUMPABLE = 4

source = sys.stdin.buffer
sink = sys.stdout.buffer


class OverLimit(Exception):
    pass


def send(kind_of_message, body=b"", **header):
    header = {"type": kind_of_message, "size": len(body), **header}
    sink.write(json.dumps(header).encode() + b"\n" + body)


def receive(size):
    while size > 0:
        chunk = source.read(min(size, CHUNK))
        if not chunk:
            raise EOFError("The server stopped sending.")
        size -= len(chunk)
        yield chunk


def unpack(entry):
    path = os.path.join(WORKSPACE, entry["path"])
    os.makedirs(path if entry["kind"] == "folder" else os.path.dirname(path), exist_ok=True)
    if entry["kind"] == "link":
        os.symlink(b"".join(receive(entry["size"])), path)
    elif entry["kind"] == "file":
        with open(path, "xb") as file:
            file.writelines(receive(entry["size"]))
        os.chmod(path, 0o755 if entry["executable"] else 0o644)
        os.utime(path, (entry["modified"] / 1000,) * 2)


def start(arguments, environment, limits, outputs):
    child = os.fork()
    if child:
        return child
    try:
        os.setsid()
        os.nice(10)
        for target, descriptor in enumerate([os.open("/dev/null", os.O_RDONLY), *outputs]):
            os.dup2(descriptor, target)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        # The kernel's limits hold between two looks. They are higher than ours, so that ours,
        # which can name the cause, are reached first.
        for which, most in (
            (resource.RLIMIT_DATA, 2 * limits["memoryBytes"]),
            (resource.RLIMIT_NPROC, 2 * limits["processes"]),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(which)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(which, (most, most))
        os.execvpe(arguments[0], arguments, environment)
    except OSError as error:
        os.write(2, f"{arguments[0]}: {error}\n".encode())
    finally:
        os._exit(127)


def usage_of(process):
    """Its threads and bytes. A first thread that has ended reports no memory, so ask each."""
    try:
        threads = os.listdir(f"/proc/{process}/task")
        for thread in threads:
            with open(f"/proc/{process}/task/{thread}/status", "rb") as status:
                fields = (b"RssAnon:", b"RssShmem:", b"VmSwap:", b"VmPTE:")
                sizes = [int(line.split()[1]) for line in status if line.startswith(fields)]
            if sizes:
                return len(threads), sum(sizes) * 1024
        return len(threads), 0
    except (FileNotFoundError, ProcessLookupError):
        return 0, 0


def check(limits):
    usage = [usage_of(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]
    if sum(threads for threads, _ in usage) > limits["processes"]:
        raise OverLimit("processes")
    if sum(size for _, size in usage) > limits["memoryBytes"]:
        raise OverLimit("memory")
    for folder in [WORKSPACE, *SCRATCH]:
        space = os.statvfs(folder)
        if space.f_bavail == 0:
            raise OverLimit("disk" if folder == WORKSPACE else "scratch")
        if space.f_files - space.f_ffree > 4 * limits["entries"]:
            raise OverLimit("entries")


def reap(child):
    """Collects whatever has ended, orphans too. Returns the command's exit code once it has one."""
    while True:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == 0:
            return None
        if ended == child:
            return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def end_the_rest():
    try:
        os.kill(-1, signal.SIGKILL)
        while True:
            os.wait()
    except (ProcessLookupError, ChildProcessError):
        return


def relay(pipes, seconds):
    ready = select.select(list(pipes), [], [], seconds)[0]
    for pipe in ready:
        chunk = os.read(pipe, CHUNK)
        if chunk:
            send("output", chunk, stream=pipes[pipe])
        else:
            del pipes[pipe]
    sink.flush()
    return bool(ready)


def run(request):
    is_python = request["language"] == "python"
    script = "/tmp/main.py" if is_python else "/tmp/main.sh"
    with open(script, "wb") as file:
        file.writelines(receive(request["size"]))
    send("started")
    sink.flush()
    # Real pipes: /dev/stdout cannot be opened when it is a socket, as the server's are.
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    pipes = {out: "stdout", err: "stderr"}
    arguments = ["python3" if is_python else "bash", script]
    child = start(arguments, request["environment"], request["limits"], [out_end, err_end])
    os.close(out_end)
    os.close(err_end)
    code = None
    checked = time.monotonic()
    while code is None:
        relay(pipes, WATCH_SECONDS if pipes else 0.002)
        code = reap(child)
        if code is not None or time.monotonic() - checked >= WATCH_SECONDS:
            check(request["limits"])
            checked = time.monotonic()
    end_the_rest()
    while relay(pipes, 0):
        continue
    return code


def survey(limits):
    """Each file, link, special file and empty folder, with its status."""
    found = []
    folders = [""]
    while folders:
        folder = folders.pop()
        os.chmod(folder or ".", 0o755)
        names = sorted(os.listdir(folder or "."))
        if folder and not names:
            found.append((folder, os.lstat(folder)))
        for name in names:
            path = os.path.join(folder, name)
            status = os.lstat(path)
            if stat.S_ISDIR(status.st_mode) and len(os.fsencode(path)) <= LONGEST_PATH:
                folders.append(path)
            else:
                found.append((path, status))
        if len(found) > limits["entries"]:
            raise OverLimit("entries")
    # Sparse files and hard links take no room here, but would once stored.
    sizes = [status.st_size for _, status in found if stat.S_ISREG(status.st_mode)]
    if sum(sizes) > limits["diskBytes"]:
        raise OverLimit("disk")
    if max(sizes, default=0) > limits["fileBytes"]:
        raise OverLimit("file")
    return found


def chunks_of(path):
    with open(path, "rb") as file:
        yield from iter(lambda: file.read(CHUNK), b"")


def report(path, status, known):
    if stat.S_ISDIR(status.st_mode):
        send("entry", path=path, kind="folder")
    elif stat.S_ISLNK(status.st_mode):
        send("entry", os.fsencode(os.readlink(path)), path=path, kind="link")
    elif stat.S_ISREG(status.st_mode):
        os.chmod(path, status.st_mode | stat.S_IRUSR)
        entry = {"path": path, "kind": "file", "executable": bool(status.st_mode & stat.S_IXUSR)}
        digest = hashlib.sha256()
        for chunk in chunks_of(path):
            digest.update(chunk)
        if digest.hexdigest() in known:
            send("entry", known=digest.hexdigest(), **entry)
        else:
            send("entry", size=status.st_size, **entry)
            sink.writelines(chunks_of(path))
    else:
        send("entry", path=path, kind="special")


def main():
    if os.getpid() != 1:
        sys.exit("The supervisor runs only as the first process of a sandbox.")
    # Whatever started the server may have left it descriptors, which bubblewrap passes on.
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    # If the machine runs short of memory, the sandbox goes before the server does.
    with open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")
    # The command runs as the same user. It must not trace this process or open its descriptors,
    # and the kernel gives process 1 only the signals that it has a handler for.
    if ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) != 0:
        sys.exit("The supervisor could not shield itself.")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)

    known = set()
    while (message := json.loads(source.readline()))["type"] == "entry":
        unpack(message)
        known.add(message["sha256"])
    try:
        send("exited", code=run(message))
        sink.flush()
        for path, status in survey(message["limits"]):
            report(path, status, known)
        send("done")
    except OverLimit as over:
        send("limit", limit=str(over))
    sink.flush()


main()
