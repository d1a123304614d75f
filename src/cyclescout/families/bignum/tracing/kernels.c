/* Samples kernels. */
#include "shortcuts.h"

const fast_modulus *prepared_modulus(const uint32_t *value, size_t limbs)
{
    shortcuts *self = tracing->shortcuts;
    if (!self->modulus || self->modulus->source != value) {
        uint64_t fingerprint = fold((uintptr_t)value, limbs);
        fast_modulus *found = store_find(&tracing->trees, fingerprint);
        if (!found) {
            found = tree_add(fingerprint, sizeof *found);
            fast_modulus_prepare(found, value, limbs);
        }
        self->modulus = found;
    }
    return self->modulus;
}

static const kernel_value *product_of(shortcuts *self, trace_arithmetic arithmetic, const trace_contract *contract)
{
    const uint32_t *a = contract->a, *b = contract->b;
    size_t limbs = contract->limbs, words = (limbs + 1) / 2;
    uint64_t fingerprint = fingerprint_of(a, limbs * sizeof *a, arithmetic);
    fingerprint = a == b ? fingerprint : fingerprint_of(b, limbs * sizeof *b, fingerprint);
    size_t bytes = sizeof(kernel_value) + (arithmetic == PRODUCT ? 2 * words : words) * sizeof(uint64_t);
    kernel_value *found = store_replay(self->values[arithmetic], fingerprint, bytes);
    if (!found) {
        found = add_value(self->values[arithmetic], fingerprint, bytes);
        (arithmetic == PRODUCT ? fast_product : fast_low_product)(found->words, a, b, limbs);
        found->shape = length_of(a, limbs) << 20 | length_of(b, limbs) << 10;
    }
    return found;
}

static const kernel_value *reduction_of(shortcuts *self, trace_arithmetic arithmetic, const uint32_t *t,
                                        const trace_contract *contract)
{
    size_t limbs = contract->limbs;
    uint64_t fingerprint = fingerprint_of(t, 2 * limbs * sizeof *t, fold((uintptr_t)contract->modulus, arithmetic));
    size_t bytes = sizeof(kernel_value) + (limbs + 1) / 2 * sizeof(uint64_t);
    kernel_value *found = store_replay(self->values[arithmetic], fingerprint, bytes);
    self->has_met_value |= found != NULL;
    if (!found) {
        found = add_value(self->values[arithmetic], fingerprint, bytes);
        found->shape = length_of(t, 2 * limbs) << 1;
        if (arithmetic == REMAINDER)
            fast_remainder(found->words, t, prepared_modulus(contract->modulus, limbs));
        else
            found->shape |= fast_montgomery_reduction(found->words, t, prepared_modulus(contract->modulus, limbs));
    }
    return found;
}

static const kernel_value *value_of(shortcuts *self, const trace_contract *contract)
{
    switch (contract->arithmetic) {
    case PRODUCT:
    case LOW_PRODUCT:
        return product_of(self, contract->arithmetic, contract);
    case MONTGOMERY_PRODUCT:
        return reduction_of(self, MONTGOMERY_REDUCTION, (const uint32_t *)product_of(self, PRODUCT, contract)->words,
                            contract);
    case RING_MONTGOMERY_PRODUCT:
    case RING_PLAIN_PRODUCT:
        return ring_value_of(contract);
    default:
        return reduction_of(self, contract->arithmetic, contract->a, contract);
    }
}

static trace_node *link_kernel(uint64_t key, const trace_site *site, uint64_t sizes)
{
    trace_node **root = store_find(&tracing->trees, key);
    if (!root) {
        root = tree_add(key, sizeof *root);
        *root = tree_add_root(site, sizes);
        (*root)->linked = *root;
    }
    return tree_add_link(key, *root);
}

trace_node *count_sampled_call(uint64_t key, const trace_site *site, uint64_t sizes)
{
    trace_node *link = tree_find_link(key);
    if (!link)
        link = link_kernel(key, site, sizes);
    link->counts[0]++;
    return link->linked;
}

trace_node *trace_enter_kernel(const trace_site *site, uint64_t sizes, const trace_contract *contract)
{
    shortcuts *self = tracing->shortcuts;
    if (!tracing->samples || self->sample.site || contract->limbs * contract->digit_bits > 64 * FAST_MAX_WORDS)
        return trace_enter(site, sizes);

    const kernel_value *known = value_of(self, contract);
    uint64_t variant = sizes + (uintptr_t)contract->method;
    uint64_t key = fold(fold((uintptr_t)site, (uintptr_t)contract->modulus) + known->shape, variant);
    trace_node *root = count_sampled_call(key, site, sizes);
    self->path += key;

    size_t bytes = (contract->arithmetic == PRODUCT ? 2 : 1) * contract->limbs * sizeof(uint32_t);
    /* The corrections of a long division vary far more than anything else does. */
    if (root->counts[0] >= tracing->samples * (contract->arithmetic == REMAINDER ? 8 : 1)) {
        memcpy(contract->result, known->words, bytes);
        return NULL;
    }
    self->sample.site = site;
    self->sample.result = contract->result;
    self->sample.expected = (const uint32_t *)known->words;
    self->sample.bytes = bytes;
    return tree_enter_root(root);
}

void trace_end_sample(void)
{
    shortcuts *self = tracing->shortcuts;
    if (memcmp(self->sample.result, self->sample.expected, self->sample.bytes))
        fail_in(self->sample.site);
    self->sample.site = NULL;
}
