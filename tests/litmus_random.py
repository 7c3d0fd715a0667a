"""Programs in litmus.py's language, from a seed."""

import random

# Each program draws on one of these, as an even mix of all orders would seldom order anything.
STYLES = {
    "fences": {"R": [""], "W": [""], "U": ["", "full", "full", "facq", "frel", "far"]},
    "halves": {"R": ["", "acq"], "W": ["", "rel"], "U": ["", "acq", "rel", "ar"]},
    "seq_cst": {"R": ["sc", "sc", "sc", "acq"], "W": ["sc", "sc", "sc", "rel"], "U": ["sc"]},
    "all": {
        "R": ["", "acq", "sc"],
        "W": ["", "rel", "sc"],
        "U": ["", "acq", "rel", "ar", "sc", "full", "full"],
    },
}
FENCES = ("acq", "rel", "ar", "full", "full", "full")
# No stronger than a swap's order for success, or litmus_genmc.py could not make up for GenMC.
FAILURES = {"acq": ["", "acq"], "ar": ["", "acq"], "sc": ["", "acq", "sc", "sc"]}


def _ordered(word, *orders):
    return ".".join([word, *filter(None, orders)])


def _atomic(rng, style, kind, place, value):
    if kind == "U":
        kind, order = rng.choice("AXC"), rng.choice(style["U"])
    else:
        order = rng.choice(style[kind])
    if kind == "C":
        failure = rng.choice(FAILURES.get(order, [""]))
        return _ordered(f"C{place}{rng.randrange(3)}{value}", order, failure)
    return _ordered(f"{kind}{place}" + str(value) * (kind != "R"), order)


def _accesses(rng):
    """Threads of (kind, place). Most are a ring, in which each starts where the last one ended."""
    count = rng.choice((2, 3, 3))
    places = "xyz"[: rng.choice((2, count))]
    ring = [places[n % len(places)] for n in range(count)]
    threads = [list(dict.fromkeys((ring[n - 1], ring[n]))) for n in range(count)]
    if rng.random() < 0.2:
        threads = [rng.choices(places, k=rng.choice((1, 2, 2))) for _ in threads]
    for _ in range(rng.randrange(4) if count == 2 else rng.choice((0, 0, 1, 2))):
        thread = rng.choice(threads)
        thread.insert(rng.randrange(len(thread) + 1), rng.choice(places))
    return [[(rng.choice("RRWWU"), place) for place in thread] for thread in threads]


def _add_plain(rng, threads):
    """One comes early, and the others only after some value was read, so that not all race."""
    place = rng.choice("aaabdxy")
    order = "na" if place in "xy" else ""
    for n, thread in enumerate(rng.sample(threads, rng.randint(2, len(threads)))):
        word = _ordered(rng.choice((f"R{place}", f"W{place}{n + 5}")), order)
        reads = [i + 1 for i, it in enumerate(thread) if it.split("?")[-1][0] in "RAXC"]
        if n and reads:
            at = rng.choice(reads)
            at += at < len(thread) and thread[at].startswith("F")
            thread.insert(at, f"{rng.choice((1, 1, 2))}?{word}")
        elif n == 0 or rng.random() < 0.2:
            thread.insert(rng.choice((0, 0, 0, rng.randrange(len(thread)))), word)


def _add_wait(rng, threads):
    one, other = rng.sample(threads, 2)
    if rng.random() < 0.5:
        one.insert(rng.randint(1, len(one)), "P")
        other.insert(rng.randrange(len(other)), "T")
    else:
        one.insert(rng.randint(1, len(one)), rng.choice(("Wz7", "Wz7.rel", "Xz7.full")))
        other.insert(rng.randrange(len(other)), rng.choice(("Uz", "Uz.acq")))


def program(seed, waits=0):
    rng = random.Random(seed)
    name = rng.choice(list(STYLES))
    fenced = 0.7 if name == "fences" else rng.choice((0, 0.3))
    threads, written = [], {}
    for accesses in _accesses(rng):
        threads.append(words := [])
        for kind, place in accesses:
            if words and rng.random() < fenced:
                words.append(f"F.{rng.choice(FENCES)}")
            written[place] = written.get(place, 0) + (kind != "R")
            value = rng.choice((written[place],) * 4 + (0, 1))
            guard = f"{rng.randrange(2)}?" * (bool(words) and rng.random() < 0.1)
            words.append(guard + _atomic(rng, STYLES[name], kind, place, value))
    for _ in range(rng.choice((0, 0, 1, 1, 2))):
        _add_plain(rng, threads)
    for _ in range(waits):
        _add_wait(rng, threads)
    return " | ".join(map(" ".join, threads))


def cycle(seed):
    """Three or four threads in a ring, with many full barriers and no seq_cst access.

    Each thread's last access conflicts with the next one's first, so every barrier may matter.
    """
    rng = random.Random(seed)
    count, places = rng.choice((3, 3, 3, 4)), rng.choice(("xy", "xyz"))
    movers = rng.sample(range(count), len(places))
    edges = [rng.choice(("WR", "WR", "RW", "WW")) for _ in range(count)]
    written, threads, at = dict.fromkeys(places, 0), [], 0

    def access(kind):
        place = places[at % len(places)]
        written[place] += kind == "W"
        if rng.random() < 0.25:  # a read becomes a swap that fails
            word = f"C{place}98" if kind == "R" else f"X{place}{written[place]}"
            return _ordered(word, rng.choice(("full", "full", "full", "", "acq", "rel")))
        word = f"R{place}" if kind == "R" else f"W{place}{written[place]}"
        return _ordered(word, rng.choice(("", "", "acq" if kind == "R" else "rel")))

    for n in range(count):
        first, last = edges[n - 1][1], edges[n][0]
        words = [access(first)]
        if n in movers:
            at += 1
            words += [f"F.{rng.choice(FENCES)}"] * (rng.random() < 0.75)
        if n in movers or first != last:
            words.append(access(last))
        threads.append(" ".join(words))
    return " | ".join(threads)
