"""Start, confine and watch the processes that run student code. Each is called a child.

This package can be reviewed by itself: it knows nothing of questions or marks. The caller names
the program that each child runs. To review it, read in this order:

1. `ways`, `launchers` and `processes`: how a way to confine is chosen, and a child is started.
   `start` lets that be in another Python than the grader's.
2. `trial` and `trial_child`: what a way must refuse, on this machine, before it is used.
3. `libraries`: what a confined child may read.
4. On Linux, `warm_parent` forks each child and confines it, and `seccomp` says which system calls
   it may make. One of three ways isolates it: `namespaces`; `landlock`, with `scratch`; or, in
   Gradescope's container, `unprivileged_user`. `linux`, `system_calls` and `bpf` make the calls.
5. On macOS, each child confines itself with the profile in `seatbelt`.
6. `wire`, `child` and `channel`: the messages, the child's end of the connection, and the
   grader's end. Whatever a child sends is untrusted.
7. `limits` and `sleep`: what a child may use, and how its time is counted.

`watcher` and `same_behaviour` protect nothing. They give the same clean-up, and the same scores,
whether a child is confined or not.
"""
