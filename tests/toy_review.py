"""A copy of lockproof whose one target is tests/toy, in a real tree. Its reviews take seconds."""

import json
import os
import shutil

from patching import diff_of, saved
from support import ROOT, Copy

TOY_C, USER_C = (f"src/backend/storage/ipc/{name}" for name in ("toy.c", "toy_user.c"))
TOY_H = "src/include/storage/toy.h"


class Toy:
    def __init__(self, postgres, folder):
        self.copy, self.folder, self.tree = Copy(folder), folder, folder / "tree"
        shutil.rmtree(self.copy.root / "harness/targets")
        shutil.copytree(ROOT / "tests/toy/target", self.copy.root / "harness/targets/toy")
        shutil.copytree(postgres, self.tree, copy_function=os.symlink)
        self.reset()

    def reset(self):
        for name in (TOY_C, USER_C, TOY_H):
            shutil.copyfile(ROOT / "tests/toy/tree" / name.rpartition("/")[2], self.tree / name)

    def diff(self, *replacements, file=TOY_C):
        return diff_of(self.tree, *replacements, file=file)

    def run(self, diffs, *options, env=None):
        patches = [saved(self.folder, *diffs)] if diffs else []
        return self.copy.run("review", "--postgres", self.tree, *patches, *options, env=env)

    def review(self, diffs, *options, env=None):
        """Returns the finished command, and its JSON."""
        done = self.run(diffs, *options, "--json", self.folder / "json", env=env)
        assert (self.folder / "json").exists(), done.stderr
        return done, json.loads((self.folder / "json").read_text())
