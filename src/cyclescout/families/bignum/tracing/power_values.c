/* The values of long powers, from fast arithmetic. */
#include "powers.h"

enum { REMEMBERED_RESIDUES = 1 << 10, WINDOW_BITS = 5 };

static void multiply(uint64_t *r, const uint64_t *a, const uint64_t *b, const fast_modulus *m)
{
    uint64_t t[2 * FAST_MAX_WORDS];
    fast_product(t, (const uint32_t *)a, (const uint32_t *)b, m->limbs);
    fast_montgomery_reduction(r, (const uint32_t *)t, m);
}

/* x 2^(32 shift_limbs), in twice the modulus's length. */
static const uint32_t *placed(uint64_t *t, const void *x, size_t limbs, size_t shift_limbs, const fast_modulus *m)
{
    memset(t, 0, 2 * m->words * sizeof *t);
    memcpy((uint32_t *)t + shift_limbs, x, limbs * sizeof(uint32_t));
    return (const uint32_t *)t;
}

static bool exponent_bit(const trace_power *power, size_t bit)
{
    return power->exponent[bit / 32] >> bit % 32 & 1;
}

/*
 * To the exponent's bits from `low` up to `high`, with a fixed window, on Montgomery's residues. True if one came
 * twice, as they do for 0, 1 and -1.
 */
static bool raise(uint64_t *r, const trace_power *power, size_t low, size_t high)
{
    const fast_modulus *m = prepared_modulus(power->modulus, power->limbs);
    uint64_t table[1 << WINDOW_BITS][FAST_MAX_WORDS], t[2 * FAST_MAX_WORDS], seen[REMEMBERED_RESIDUES] = {0};
    size_t n = m->limbs;
    fast_remainder(r, placed(t, power->base, power->base_limbs, 0, m), m);
    fast_remainder(table[1], placed(t, r, n, n, m), m);
    for (unsigned i = 2; i < 1 << WINDOW_BITS; i++)
        multiply(table[i], table[i - 1], table[1], m);
    memcpy(r, table[1], m->words * sizeof *r);

    bool recurs = false;
    unsigned window = 0;
    while (!exponent_bit(power, high - 1))
        high--;
    for (size_t bit = high - 1; bit-- > low;) {
        multiply(r, r, r, m);
        window = window << 1 | exponent_bit(power, bit);
        if ((bit - low) % WINDOW_BITS == 0 && window) {
            multiply(r, r, table[window], m);
            window = 0;
        }
        recurs |= seen[r[0] % REMEMBERED_RESIDUES] == r[0];
        seen[r[0] % REMEMBERED_RESIDUES] = r[0];
    }
    fast_montgomery_reduction(r, placed(t, r, n, 0, m), m);
    return recurs;
}

/* Two powers of half the length take less than a third of the time of one. */
static bool raise_by_primes(uint64_t *r, const trace_power *power, const trace_primes *primes)
{
    uint64_t residues[2][FAST_MAX_WORDS];
    bool recurs = false;
    for (unsigned i = 0; i < 2; i++) {
        trace_power half = *power;
        half.modulus = primes->values[i];
        half.exponent = primes->exponents[i];
        half.limbs = primes->limbs;
        recurs |= raise(residues[i], &half, 0, 32 * primes->exponent_limbs[i]);
    }
    const fast_modulus *p = prepared_modulus(primes->values[0], primes->limbs);
    const fast_modulus *q = prepared_modulus(primes->values[1], primes->limbs);
    fast_join_residues(r, residues[0], residues[1], p, q, primes->second_inverse);
    return recurs;
}

power_value *power_value_of(const trace_power *power, size_t low, size_t high)
{
    uint64_t fingerprint = fingerprint_of_base(power, fold(operands_of(power), low << 32 | high));
    power_value *found = store_find(&tracing->trees, fingerprint);
    if (!found) {
        found = tree_add(fingerprint, sizeof *found + (power->limbs + 1) * sizeof(uint32_t));
        const trace_primes *primes = &tracing->shortcuts->primes;
        bool is_whole = high - low == power->exponent_bits;
        if (is_whole && primes->modulus == power->modulus && power->base_limbs <= primes->limbs)
            found->recurs = raise_by_primes(found->words, power, primes);
        else
            found->recurs = raise(found->words, power, low, high);
    }
    return found;
}

void trace_note_primes(const trace_primes *primes)
{
    tracing->shortcuts->primes = *primes;
}
