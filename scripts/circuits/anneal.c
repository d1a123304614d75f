/*
 * Finds a small circuit of two-input gates for an S-box of up to six inputs and four outputs.
 *
 * A signal is its truth table, in one word. A step of the search drops an output or two and builds them again from the
 * gates that remain, by splitting on inputs (the idea is from Kwan, "Reducing the Gate Count of Bitslice DES"). It then
 * rewires single gates: each may be replaced with whatever agrees with it in the rows where an output depends on it.
 * A step that adds gates is taken now and then, as in annealing.
 */
#include <stdbool.h>
#include <stdint.h>

enum { INPUTS = 6, ONES = INPUTS, FIRST_GATE, OUTPUTS = 4, MAX_SIGNALS = 250 };
enum { SPLITS = 9, REWIRINGS = 200 };
enum { AND, OR, XOR, AND_NOT, OPERATIONS };

typedef uint64_t truth;
typedef struct {
    uint8_t operation, left, right;
} gate;

/* Signals are the inputs, the constant ONES, and then the gates, each after its operands. */
typedef struct {
    uint8_t signals, outputs[OUTPUTS];
    gate gates[MAX_SIGNALS];
} circuit;

typedef struct {
    circuit wiring;
    truth values[MAX_SIGNALS];
} network;

static _Thread_local uint64_t random_state;

static unsigned random_below(unsigned bound)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)((random_state >> 32) * bound >> 32);
}

static truth apply(gate g, const truth *values)
{
    const truth a = values[g.left], b = values[g.right], results[OPERATIONS] = {a & b, a | b, a ^ b, a & ~b};
    return results[g.operation];
}

static int add(network *n, int operation, int left, int right)
{
    gate g = {(uint8_t)operation, (uint8_t)left, (uint8_t)right};
    n->wiring.gates[n->wiring.signals] = g;
    n->values[n->wiring.signals] = apply(g, n->values);
    return n->wiring.signals++;
}

/* Each of the next three returns a signal that equals `wanted` in the rows of `care`, or -1. */
static int with_no_gate(const network *n, truth wanted, truth care)
{
    for (int i = 0; i < n->wiring.signals; i++)
        if (!((n->values[i] ^ wanted) & care))
            return i;
    return -1;
}

static int with_one_gate(network *n, truth wanted, truth care)
{
    const truth *v = n->values, ones = wanted & care, zeros = ~wanted & care;
    int found = 0, chosen[3] = {0};
#define OFFER(matches, operation) \
    if ((matches) && !random_below((unsigned)++found)) \
    chosen[0] = operation, chosen[1] = a, chosen[2] = b
    for (int a = 0; a < n->wiring.signals; a++) {
        for (int b = 0; b < a; b++)
            OFFER(((v[a] ^ v[b]) & care) == ones, XOR);
        for (int b = 0; !(ones & ~v[a]) && b < n->wiring.signals; b++) {
            OFFER(b < a && (v[a] & v[b] & care) == ones, AND);
            OFFER(a != ONES && (v[a] & ~v[b] & care) == ones, AND_NOT);
        }
        for (int b = 0; !(zeros & v[a]) && b < a; b++)
            OFFER(((v[a] | v[b]) & care) == ones, OR);
    }
    return found ? add(n, chosen[0], chosen[1], chosen[2]) : -1;
}

/* The last gate takes `a`, and a gate that is yet to be found. */
static int with_two_gates_from(network *n, truth wanted, truth care, int a, bool may_xor)
{
    truth v = n->values[a];
    bool covers = !(wanted & care & ~v), is_inside = !(~wanted & care & v), is_apart = !(wanted & care & v);
    int b;
    if (covers && a != ONES && (b = with_one_gate(n, wanted, care & v)) >= 0)
        return add(n, AND, a, b);
    if (covers && (b = with_one_gate(n, ~wanted, care & v)) >= 0)
        return add(n, a == ONES ? XOR : AND_NOT, a, b);
    if (is_inside && (b = with_one_gate(n, wanted, care & ~v)) >= 0)
        return add(n, OR, a, b);
    if (is_apart && (b = with_one_gate(n, wanted, care & ~v)) >= 0)
        return add(n, AND_NOT, b, a);
    return may_xor && (b = with_one_gate(n, wanted ^ v, care)) >= 0 ? add(n, XOR, a, b) : -1;
}

static unsigned slot(truth value)
{
    return (unsigned)(value * 0x9E3779B97F4A7C15u >> 52);
}

static int with_two_gates(network *n, truth wanted, truth care)
{
    const truth *v = n->values;
    int count = n->wiring.signals, first = (int)random_below((unsigned)count), found;
    uint8_t lacking[1 << 12] = {0}; /* The signal that a value turns into `wanted` by XOR. */
    for (int i = 0; i < count; i++) {
        int a = (first + i) % count;
        if ((found = with_two_gates_from(n, wanted, care, a, false)) >= 0)
            return found;
        lacking[slot((v[a] ^ wanted) & care)] = (uint8_t)(a + 1);
    }
    for (int b = 0; b < count; b++)
        for (int c = 0; c < b; c++) {
            const truth x = v[b] & care, y = v[c] & care, results[] = {x & y, x | y, x ^ y, x & ~y, y & ~x};
            for (int i = 0; i < 5; i++) {
                int a = lacking[slot(results[i])] - 1;
                if (a >= 0 && ((v[a] ^ wanted) & care) == results[i])
                    return add(n, XOR, a, with_one_gate(n, wanted ^ v[a], care));
            }
        }
    return -1;
}

/*
 * Gets the rows right on one side of an input, then corrects the others, and keeps the best of several such splits.
 * `unsplit` has a bit for each input left. Fails unless the network stays within `limit` signals.
 */
static int by_splitting(network *n, truth wanted, truth care, unsigned unsplit, int limit)
{
    int start = n->wiring.signals, found = with_no_gate(n, wanted, care);
    if (found < 0 && start + 1 <= limit)
        found = with_one_gate(n, wanted, care);
    if (found < 0 && start + 2 <= limit)
        found = with_two_gates(n, wanted, care);
    if (found >= 0)
        return found;

    circuit best = n->wiring;
    for (int tries = 0; tries < SPLITS && start + 3 <= limit; tries++) {
        int input, form = (int)random_below(4);
        do
            input = (int)random_below(INPUTS);
        while (!(unsplit >> input & 1));
        unsigned rest = unsplit ^ 1u << input;
        truth side = form < 2 ? n->values[input] : ~n->values[input];

        n->wiring.signals = (uint8_t)start;
        int base = by_splitting(n, form == 3 ? ~wanted : wanted, care & ~side, rest, limit - 2);
        if (base < 0)
            continue;
        truth wrong = wanted ^ n->values[base];
        int fix = by_splitting(n, form == 1 ? ~wrong : wrong, care & side, rest, limit - 2);
        if (fix < 0)
            continue;
        fix = form == 1 ? add(n, AND_NOT, input, fix) : add(n, form == 0 ? AND : form == 2 ? AND_NOT : OR, fix, input);
        found = add(n, XOR, base, fix);
        best = n->wiring, limit = best.signals - 1;
    }
    n->wiring = best;
    for (int i = start; i < best.signals; i++)
        n->values[i] = apply(best.gates[i], n->values);
    return found;
}

static int copy_signal(network *to, const circuit *from, int signal, uint8_t *places)
{
    if (signal >= FIRST_GATE && !places[signal]) {
        gate g = from->gates[signal];
        int left = copy_signal(to, from, g.left, places), right = copy_signal(to, from, g.right, places);
        places[signal] = (uint8_t)(add(to, g.operation, left, right) + 1);
    }
    return signal < FIRST_GATE ? signal : places[signal] - 1;
}

/* One step from `now`. Gates that no output needs any more are dropped. */
static bool rewire(const network *now, network *next, network *scratch)
{
    const circuit *c = &now->wiring;
    int victim = FIRST_GATE + (int)random_below(c->signals - (unsigned)FIRST_GATE);
    truth flipped[MAX_SIGNALS], care = 0;
    bool follows[MAX_SIGNALS] = {0};
    uint8_t places[MAX_SIGNALS] = {0}, kept[MAX_SIGNALS] = {0};

    scratch->wiring.signals = next->wiring.signals = FIRST_GATE;
    for (int i = 0; i < c->signals; i++) {
        follows[i] = i == victim || (i > victim && (follows[c->gates[i].left] || follows[c->gates[i].right]));
        flipped[i] = i == victim ? ~now->values[i] : follows[i] ? apply(c->gates[i], flipped) : now->values[i];
        if (!follows[i])
            copy_signal(scratch, c, i, places);
    }
    for (int i = 0; i < OUTPUTS; i++)
        care |= flipped[c->outputs[i]] ^ now->values[c->outputs[i]];

    truth wanted = now->values[victim];
    int found = with_no_gate(scratch, wanted, care);
    if (found < 0)
        found = random_below(4) ? with_one_gate(scratch, wanted, care)
                                : with_two_gates_from(scratch, wanted, care,
                                                      (int)random_below(scratch->wiring.signals), true);
    if (found < 0)
        return false;
    places[victim] = (uint8_t)(found + 1);
    for (int i = 0; i < OUTPUTS; i++) {
        int output = copy_signal(scratch, c, c->outputs[i], places);
        next->wiring.outputs[i] = (uint8_t)copy_signal(next, &scratch->wiring, output, kept);
    }
    return true;
}

static void polish(network *n)
{
    network now = *n, next = *n, scratch = *n;
    for (int step = 0; step < REWIRINGS; step++) {
        if (!rewire(&now, &next, &scratch) || (next.wiring.signals > now.wiring.signals && random_below(8)))
            continue;
        now = next;
        if (now.wiring.signals <= n->wiring.signals)
            *n = now;
    }
}

/* Builds anew the outputs that have a bit in `dropped`, on what the others need. */
static void rebuild(network *n, const truth outputs[OUTPUTS], unsigned dropped)
{
    const circuit old = n->wiring;
    uint8_t places[MAX_SIGNALS] = {0};
    n->wiring.signals = FIRST_GATE;
    for (int i = 0; i < OUTPUTS; i++)
        if (!(dropped >> i & 1))
            n->wiring.outputs[i] = (uint8_t)copy_signal(n, &old, old.outputs[i], places);
    while (dropped) {
        unsigned i = random_below(OUTPUTS);
        if (dropped >> i & 1)
            n->wiring.outputs[i] = (uint8_t)by_splitting(n, outputs[i], ~(truth)0, (1 << INPUTS) - 1, MAX_SIGNALS);
        dropped &= ~(1u << i);
    }
}

void anneal(circuit *best, const truth inputs[INPUTS], const truth outputs[OUTPUTS], uint64_t seed, uint64_t steps)
{
    network now = {0};
    random_state = seed;
    for (int i = 0; i < FIRST_GATE; i++)
        now.values[i] = i == ONES ? ~(truth)0 : inputs[i];
    rebuild(&now, outputs, (1 << OUTPUTS) - 1);
    *best = now.wiring;

    for (uint64_t step = 0; step < steps; step++) {
        network next = now;
        rebuild(&next, outputs, 1u << random_below(OUTPUTS) | 1u << random_below(OUTPUTS));
        polish(&next);
        int growth = next.wiring.signals - now.wiring.signals;
        if (growth <= 0 || (growth < 8 && !random_below(1u << growth)))
            now = next;
        if (now.wiring.signals < best->signals)
            *best = now.wiring;
    }
}
