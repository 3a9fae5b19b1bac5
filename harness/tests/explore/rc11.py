"""The outcomes that RC11 allows a litmus test, by trying every candidate execution against the
axioms of Lahav et al., "Repairing sequential consistency in C/C++11" (PLDI 2017), section 3.

It shares no idea with the runtime, which is operational. A relation is a list of bit masks.
"""

from itertools import permutations, product
from typing import NamedTuple

RELAXED, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST = 0, 2, 3, 4, 5


class Event(NamedTuple):
    thread: int  # -1 for an initial write
    kind: str  # R, W, U or F
    variable: str
    order: int


def members(mask):
    return (index for index in range(mask.bit_length()) if mask >> index & 1)


def union(*relations):
    result = list(relations[0])
    for relation in relations[1:]:
        result = [one | other for one, other in zip(result, relation)]
    return result


def both(first, second):
    return [one & other for one, other in zip(first, second)]


def then(first, *rest):
    for second in rest:
        joined = [0] * len(first)
        for index, row in enumerate(first):
            for middle in members(row):
                joined[index] |= second[middle]
        first = joined
    return first


def closure(relation):
    result = list(relation)
    for middle in range(len(result)):
        for index, row in enumerate(result):
            if row >> middle & 1:
                result[index] |= result[middle]
    return result


def irreflexive(relation):
    return not any(row >> index & 1 for index, row in enumerate(relation))


class Program:
    def __init__(self, threads):
        """`threads` has a list of (kind, variable, order) for each thread."""
        body = [Event(number, *each) for number, ops in enumerate(threads) for each in ops]
        self.variables = sorted({each.variable for each in body if each.kind != "F"})
        self.events = [Event(-1, "W", name, RELAXED) for name in self.variables] + body
        events = self.events
        self.same = self.where(lambda each: True)
        self.sb = self.pairs(lambda a, b: a < b and events[a].thread == events[b].thread != -1)
        self.same_variable = self.pairs(
            lambda a, b: "F" not in (events[a].kind, events[b].kind)
            and events[a].variable == events[b].variable
        )
        self.sb_elsewhere = [row & ~same for row, same in zip(self.sb, self.same_variable)]
        self.fences = self.where(lambda each: each.kind == "F")
        self.writes = self.where(lambda each: each.kind in "WU")
        self.updates = self.where(lambda each: each.kind == "U")
        self.releases = self.where(lambda each: each.order >= RELEASE and each.kind != "R")
        self.acquires = self.where(
            lambda each: each.order in (ACQUIRE, ACQ_REL, SEQ_CST) and each.kind != "W"
        )
        self.seq_cst = self.where(lambda each: each.order == SEQ_CST)

    def pairs(self, holds):
        indices = range(len(self.events))
        return [sum(1 << b for b in indices if holds(a, b)) for a in indices]

    def where(self, holds):
        return [holds(each) << index for index, each in enumerate(self.events)]

    def stores_to(self, variable):
        return [
            index
            for index, each in enumerate(self.events)
            if each.kind in "WU" and each.variable == variable
        ]

    def happens_before(self, rf):
        sb, same = self.sb, self.same
        own_stores = then(self.writes, union(same, both(sb, self.same_variable)), self.writes)
        sequence = then(own_stores, union(same, closure(then(rf, self.updates))))
        start = then(self.releases, union(same, then(self.fences, sb)))
        end = then(union(same, then(sb, self.fences)), self.acquires)
        return closure(union(sb, then(start, sequence, rf, end)))

    def is_consistent(self, rf, mo, rb):
        if not irreflexive(closure(union(self.sb, rf))):
            return False
        hb, eco = self.happens_before(rf), closure(union(rf, mo, rb))
        if not irreflexive(then(hb, union(self.same, eco))):
            return False
        apart, fences = self.sb_elsewhere, both(self.fences, self.seq_cst)
        scb = union(self.sb, then(apart, hb, apart), both(hb, self.same_variable), mo, rb)
        before, after = union(self.seq_cst, then(fences, hb)), union(self.seq_cst, then(hb, fences))
        between_fences = then(fences, union(hb, then(hb, eco, hb)), fences)
        return irreflexive(closure(union(then(before, scb, after), between_fences)))

    def values(self, orders):
        """The nth plain write stores n, and an update adds 10 to the store before it."""
        plain = [i for i, each in enumerate(self.events) if each.kind == "W" and each.thread >= 0]
        values = {index: number for number, index in enumerate(plain, 1)}
        for order in orders:
            values[order[0]] = 0
            for before, index in zip(order, order[1:]):
                values.setdefault(index, values[before] + 10)
        return values

    def outcomes(self):
        events, allowed = self.events, set()
        loads = [index for index, each in enumerate(events) if each.kind == "R"]
        stores = [self.stores_to(name) for name in self.variables]
        choices = [[(first, *order) for order in permutations(rest)] for first, *rest in stores]
        for orders in product(*choices):
            later = {(a, b) for order in orders for i, a in enumerate(order) for b in order[i + 1 :]}
            mo, values = self.pairs(lambda a, b: (a, b) in later), self.values(orders)
            if not irreflexive(then(self.sb, mo)):
                continue
            updates = {b: a for o in orders for a, b in zip(o, o[1:]) if events[b].kind == "U"}
            for sources in product(*(self.stores_to(events[load].variable) for load in loads)):
                source = {**updates, **dict(zip(loads, sources))}
                outcome = tuple(values[source[reader]] for reader in sorted(source))
                if outcome in allowed:
                    continue
                rf = self.pairs(lambda a, b: source.get(b) == a)
                rb = [mo[source[i]] & ~(1 << i) if i in source else 0 for i in range(len(events))]
                if self.is_consistent(rf, mo, rb):
                    allowed.add(outcome)
        return allowed
