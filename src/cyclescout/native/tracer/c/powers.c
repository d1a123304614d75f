/* Samples long exponentiations. */
#include "tracer.h"

enum { REMEMBERED_RESIDUES = 1 << 10 };

typedef struct {
    bool recurs;
    uint64_t words[];
} power_value;

/* By the binary method on Montgomery's residues. True if one came twice, as they do for 0, 1 and -1. */
static bool raise(uint64_t *r, const trace_power *power, const fast_modulus *m)
{
    uint64_t x[FAST_MAX_WORDS], t[2 * FAST_MAX_WORDS] = {0}, seen[REMEMBERED_RESIDUES] = {0};
    uint32_t *t_limbs = (uint32_t *)t;
    const uint32_t *r_limbs = (const uint32_t *)r;
    size_t n = power->limbs, bytes = n * sizeof(uint32_t);
    memcpy(t, power->base, power->base_limbs * sizeof(uint32_t));
    fast_remainder(x, t_limbs, m);
    memset(t, 0, bytes);
    memcpy(t_limbs + n, x, bytes);
    fast_remainder(x, t_limbs, m);
    memcpy(r, x, bytes);

    bool recurs = false;
    for (size_t bit = power->exponent_bits - 1; bit--;) {
        fast_product(t, r_limbs, r_limbs, n);
        fast_montgomery_reduction(r, t_limbs, m);
        if (power->exponent[bit / 32] >> bit % 32 & 1) {
            fast_product(t, r_limbs, (const uint32_t *)x, n);
            fast_montgomery_reduction(r, t_limbs, m);
        }
        recurs |= seen[r[0] % REMEMBERED_RESIDUES] == r[0];
        seen[r[0] % REMEMBERED_RESIDUES] = r[0];
    }
    memcpy(t, r, bytes);
    memset(t_limbs + n, 0, bytes);
    fast_montgomery_reduction(r, t_limbs, m);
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
    uint64_t key = fold(fold((uintptr_t)site, (uintptr_t)power->method) + operands, power->base_limbs << 32 | length);
    trace_node **sample = store_find(&tracing->trees, key);
    if (sample) {
        tree_add_link(0, *sample)->counts[0] = 1;
        memcpy(power->result, known->words, power->limbs * sizeof *power->result);
        return (trace_sharing){0};
    }
    /* With no spans it is not kept as shared work, which nothing would ask for. */
    trace_node *root = *(trace_node **)tree_add(key, sizeof root) = tree_add_root(site, 0);
    tree_add_link(0, root)->counts[0] = 1;
    return (trace_sharing){.node = tree_enter_root(root)};
}
