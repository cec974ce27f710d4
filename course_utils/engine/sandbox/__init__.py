"""Start, confine and watch the processes that run student code.

This package can be reviewed by itself. It imports nothing from `autograder` but `errors`, and
knows nothing of questions or marks. The caller names the program that each child process runs.

To review it, read in this order:

1. `ways` and `launchers`: how a child is started, and how a way to confine it is chosen.
2. `trial` and `probes`: what a way must refuse, on this machine, before it is used.
3. `libraries`: what a confined child may read.
4. On Linux, `warm_parent` forks each child and confines it, and `seccomp` lists the system calls
   that it is refused. One of three ways isolates it: `namespaces`; `landlock`, with
   `allowed_calls` and `scratch`; or, in Gradescope's container, `unprivileged_user`. `linux` and
   `bpf` make the calls.
5. On macOS, `seatbelt_child` confines itself with the profile in `seatbelt`.
6. `wire`, `child` and `channel`: the messages, the child's end of the connection, and the
   grader's end. Whatever a child sends is untrusted.
7. `limits`, `clock` and `sleep`: what a child may use, and how its time is counted.

`unconfined_child`, `watcher` and `same_behaviour` protect nothing. They give the same scores, and
the same clean-up, where confinement is unavailable.
"""
