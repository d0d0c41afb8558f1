"""A library for libraries.rs."""

import os
import time

from robotremoteserver import RobotRemoteServer


class Words:
    def add_up(self, first, second="10", *more):
        """Adds ``first`` to the others."""
        return sum(map(int, (first, second, *more)))

    def echo(self, text):
        return text

    def get_length(self, text):
        return len(text)

    def describe(self, a="A", b="B", **more):
        print("*DEBUG* detail\n*INFO* described")
        return {"a": a, "b": b, "more": more, "list": [0.5, True]}

    def checkEven(self, number):
        assert int(number) % 2 == 0, f"{number} is odd"

    def check_key(self, api_key):
        return False

    def sign_in(self, password):
        raise ValueError(f"{password} is wrong")

    def comment(self):
        pass

    def die(self):
        os.write(2, b"out of luck")
        os._exit(7)

    def hang(self):
        time.sleep(600)


with open("pids", "a") as pids:
    print(os.getpid(), file=pids)
RobotRemoteServer(Words(), port=int(os.environ["ABT_PORT"]))
