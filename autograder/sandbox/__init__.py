"""Start, confine and watch the processes that run student code.

This package can be reviewed by itself. It imports nothing from `autograder` but `errors`, and
knows nothing of questions or marks. The caller names the program that each child process runs.

To review it, read in this order:

1. `launchers`: how a child is started, and when it cannot be confined.
2. `warm_parent`: the process that forks confined children, and the steps that confine each one.
3. `libraries`: what a confined child may read. `seccomp`: the system calls that it is refused.
4. One of three ways to isolate it: `namespaces`; `landlock`, with `allowed_calls` and `scratch`;
   or, in Gradescope's container, `unprivileged_user`. `linux` and `bpf` make the calls.
5. `wire`, `child` and `channel`: the messages, the child's end of the connection, and the
   grader's end. Whatever a child sends is untrusted.
6. `limits` and `clock`: what a child may use, and how its time is counted.

`unconfined_child`, `watcher` and `same_behaviour` protect nothing. They give the same scores, and
the same clean-up, where confinement is unavailable.
"""
