"""Puts a module of the tests' own to the translator, and to TLC."""

from lockproof.adapters import tlc
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.z3 import solver, terms
from lockproof.adapters.z3.expressions import Expressions
from lockproof.adapters.z3.syntax import Module
from lockproof.core.model import Check, Model, Tier
from lockproof.system.process import Shell
from lockproof.system.toolchain import Toolchain

HEAD = "---- MODULE It ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n"


class Bench:
    """One module, parsed once, since starting Java is most of the cost."""

    def __init__(self, folder, text):
        (folder / "It.tla").write_text(f"{HEAD}{text}\n====\n")
        self.shell = Shell(folder, 1800)
        self.z3 = Toolchain(fetch=True, say=print).find("z3")
        model = Model(folder / "It.tla", folder / "It.cfg", ())
        check = Check("toy/z3", "z3", Tier.QUICK, model, frozenset(), {}, 1)
        self.module = Module(tlc.parse(Job(check, self.z3.companion, self.shell), model))
        self.solver = solver.Solver(self.shell, self.z3.command, CHECK_MEMORY)

    def proves(self, names):
        """For each formula, whether it is proved and whether its negation is."""
        e = Expressions(self.module)
        assumed = [e.truth(node, e.stateless) for node in self.module.assumptions]
        questions = []
        for name in names:
            formula = e.truth(self.module.named(name), e.stateless)
            known = terms.and_(*e.axioms.about([*assumed, formula]))
            questions += [terms.and_(known, side) for side in (terms.not_(formula), formula)]
        answers = self.solver.impossible("it", assumed, [(q, 50_000) for q in questions])
        return dict(zip(names, zip(answers[::2], answers[1::2], strict=True), strict=True))

    def printed_by_tlc(self, config, text=None):
        """Of this module, or of another that takes its place."""
        if text:
            (self.shell.folder / "It.tla").write_text(f"{HEAD}{text}\n====\n")
        (self.shell.folder / "It.cfg").write_text(config)
        java, *classpath = self.z3.companion.command
        options = [
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            f"-Djava.io.tmpdir={self.shell.folder}",
        ]
        return self.shell.must_run([java, *options, *classpath, "tlc2.TLC", "It.tla"])
