/* Samples long exponentiations. */
#include "tracer.h"

enum { REMEMBERED_RESIDUES = 1 << 10, WINDOW_BITS = 5 };

typedef struct {
    bool recurs;
    uint64_t words[];
} power_value;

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

/* With a fixed window, on Montgomery's residues. True if one came twice, as they do for 0, 1 and -1. */
static bool raise(uint64_t *r, const trace_power *power, const fast_modulus *m)
{
    uint64_t table[1 << WINDOW_BITS][FAST_MAX_WORDS], t[2 * FAST_MAX_WORDS], seen[REMEMBERED_RESIDUES] = {0};
    size_t n = m->limbs;
    fast_remainder(r, placed(t, power->base, power->base_limbs, 0, m), m);
    fast_remainder(table[1], placed(t, r, n, n, m), m);
    for (unsigned i = 2; i < 1 << WINDOW_BITS; i++)
        multiply(table[i], table[i - 1], table[1], m);
    memcpy(r, table[1], m->words * sizeof *r);

    bool recurs = false;
    unsigned window = 0;
    for (size_t bit = power->exponent_bits - 1; bit--;) {
        multiply(r, r, r, m);
        window = window << 1 | (power->exponent[bit / 32] >> bit % 32 & 1);
        if (bit % WINDOW_BITS == 0 && window) {
            multiply(r, r, table[window], m);
            window = 0;
        }
        recurs |= seen[r[0] % REMEMBERED_RESIDUES] == r[0];
        seen[r[0] % REMEMBERED_RESIDUES] = r[0];
    }
    fast_montgomery_reduction(r, placed(t, r, n, 0, m), m);
    return recurs;
}

static const power_value *value_of(const trace_power *power, uint64_t operands)
{
    uint64_t fingerprint = fingerprint_of(power->base, power->base_limbs * sizeof *power->base, operands);
    power_value *found = store_find(&tracing->trees, fingerprint);
    if (!found) {
        found = tree_add(fingerprint, sizeof *found + (power->limbs + 1) / 2 * sizeof *found->words);
        found->recurs = raise(found->words, power, prepared_modulus(power->modulus, power->limbs));
    }
    return found;
}

static size_t significant_bytes(const uint32_t *a, size_t limbs)
{
    size_t bytes = limbs * sizeof *a;
    while (bytes && !((const unsigned char *)a)[bytes - 1])
        bytes--;
    return bytes;
}

trace_sharing trace_enter_power(const trace_site *site, const trace_power *power, const trace_span *spans,
                                size_t span_count)
{
    bool is_in_reach = power->base_limbs <= power->limbs && power->limbs <= 2 * FAST_MAX_WORDS;
    if (!tracing->samples || !power->is_long || !is_in_reach)
        return trace_enter_shared(site, 0, spans, span_count);
    uint64_t operands = fold((uintptr_t)power->modulus, (uintptr_t)power->exponent);
    const power_value *known = value_of(power, operands);
    if (known->recurs)
        return trace_enter_shared(site, 0, spans, span_count);

    size_t length = power->keeps_base_short ? significant_bytes(power->base, power->base_limbs) : 0;
    uint64_t key = fold(fold((uintptr_t)site, (uintptr_t)power->method) + operands, length);
    trace_node *root = tree_add_root(site, 0);
    power_sample *sample = store_find(&tracing->trees, key);
    if (!sample) {
        sample = tree_add(key, sizeof *sample);
        sample->root = root;
    }
    tracing->power = (sampled_power){sample, power->result, known->words, power->limbs * sizeof *power->result};
    tree_add_link(0, root)->counts[0] = 1;
    /* With no spans it is not kept as shared work, which nothing would ask for. */
    return (trace_sharing){.node = tree_enter_root(root)};
}

bool trace_skips_power(void)
{
    sampled_power power = tracing->power;
    if (!power.sample)
        return false;
    tracing->power.sample = NULL;
    trace_node *own = trace_current;
    const trace_node *sampled = power.sample->root;
    if (own == sampled) {
        power.sample->before = own->children;
        return false;
    }
    memcpy(own->counts, sampled->counts, sizeof own->counts);
    /* The newest child comes first. Each copy shares what lies below it. */
    for (const trace_node *child = sampled->children; child != power.sample->before; child = child->sibling) {
        trace_node *copy = tree_add_root(NULL, 0);
        *copy = *child;
        copy->sibling = own->children;
        own->children = copy;
    }
    memcpy(power.result, power.value, power.bytes);
    return true;
}
