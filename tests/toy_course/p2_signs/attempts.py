from autograder.authoring import Attempts

attempts = Attempts()


@attempts.wrong("square_root", "It is halved", "Halving is not a root.")
def halved(y):
    return y / 2


@attempts.wrong("square_root", "It is squared", "Go the other way.")
def squared(y):
    return y**2


@attempts.wrong("square_root", "It is unchanged", "Take a root.")
def unchanged(y):
    return y


@attempts.right("square_root")
def negative(y):
    return -(y**0.5)
