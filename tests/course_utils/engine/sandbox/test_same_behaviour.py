"""Student code behaves the same whether it is confined or not."""

import textwrap


def test_a_notebook_that_signals_itself_loses_nothing(grade, losses):
    restarts = """
        import os, signal
        os.kill(os.getpid(), 9)
        os.killpg(0, signal.SIGTERM)
        signal.raise_signal(signal.SIGKILL)
        heard = []
        signal.signal(signal.SIGUSR1, lambda *_: heard.append(1))
        def centre(x):
            os.kill(os.getpid(), 9)
            os.kill(os.getpid(), signal.SIGUSR1)
            return x - np.mean(x) * heard.pop()
    """
    assert losses(grade(centre=textwrap.dedent(restarts))) == {}
