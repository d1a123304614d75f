/* The values of ring/ring.h's products. Its residues are padded, may have short digits, and are not all reduced. */
#include "shortcuts.h"

typedef unsigned __int128 double_word;

static void pack(uint64_t *words, size_t word_count, const uint32_t *digits, size_t count, size_t digit_bits)
{
    memset(words, 0, word_count * sizeof *words);
    if (digit_bits == 32) {
        memcpy(words, digits, count * sizeof *digits);
        return;
    }
    for (size_t i = 0, bit = 0; i < count; i++, bit += digit_bits) {
        double_word placed = (double_word)digits[i] << bit % 64;
        words[bit / 64] |= (uint64_t)placed;
        if (placed >> 64)
            words[bit / 64 + 1] |= (uint64_t)(placed >> 64);
    }
}

static void unpack(uint32_t *digits, size_t count, const uint64_t *words, size_t digit_bits)
{
    if (digit_bits == 32) {
        memcpy(digits, words, count * sizeof *digits);
        return;
    }
    for (size_t i = 0, bit = 0; i < count; i++, bit += digit_bits) {
        double_word pair = words[bit / 64] | (bit % 64 + digit_bits > 64 ? (double_word)words[bit / 64 + 1] << 64 : 0);
        digits[i] = (uint32_t)((uint64_t)(pair >> bit % 64) & ((UINT64_C(1) << digit_bits) - 1));
    }
}

static size_t words_of(const trace_contract *contract)
{
    return (contract->limbs * contract->digit_bits + 63) / 64;
}

/* Padded to the residues' length; for plain residues, also shifted until it fills that. */
static const fast_modulus *modulus_of(const trace_contract *contract, uint64_t fingerprint)
{
    fast_modulus *found = store_find(&tracing->trees, fingerprint);
    if (!found) {
        size_t words = words_of(contract);
        size_t shift = contract->arithmetic == RING_PLAIN_PRODUCT ? 64 * words - contract->modulus_bits : 0;
        uint32_t limbs[2 * FAST_MAX_WORDS] = {0};
        for (size_t bit = 0; bit < contract->modulus_bits; bit++)
            limbs[(bit + shift) / 32] |= (contract->modulus[bit / 32] >> bit % 32 & 1) << (bit + shift) % 32;
        found = tree_add(fingerprint, sizeof *found);
        fast_modulus_prepare(found, limbs, 2 * words);
    }
    return found;
}

/* True if it took Montgomery's final subtraction. */
static bool multiply(uint32_t *result, const trace_contract *contract, const fast_modulus *modulus)
{
    uint64_t a[FAST_MAX_WORDS], b[FAST_MAX_WORDS], t[2 * FAST_MAX_WORDS];
    size_t words = modulus->words, digits = contract->limbs, digit_bits = contract->digit_bits;
    pack(a, words, contract->a, digits, digit_bits);
    bool squares = contract->a == contract->b;
    if (!squares)
        pack(b, words, contract->b, digits, digit_bits);
    fast_product(t, (const uint32_t *)a, (const uint32_t *)(squares ? a : b), 2 * words);
    bool subtracted = false;
    if (contract->arithmetic == RING_PLAIN_PRODUCT)
        fast_remainder(a, (const uint32_t *)t, modulus);
    else
        subtracted = fast_lazy_montgomery_reduction(a, t, digits * digit_bits, modulus);
    unpack(result, digits, a, digit_bits);
    return subtracted;
}

/* The length without leading zeros, in eighths: a residue such as 1 is quicker on a multiplier that ends early. */
static uint64_t eighths(const uint32_t *digits, size_t count)
{
    size_t length = count;
    while (length && !digits[length - 1])
        length--;
    return (8 * length + count - 1) / count;
}

const kernel_value *ring_value_of(const trace_contract *contract)
{
    size_t operand_bytes = contract->limbs * sizeof(uint32_t), bytes = sizeof(kernel_value) + operand_bytes;
    uint64_t form = contract->limbs << 16 | contract->digit_bits << 8 | contract->arithmetic;
    uint64_t ring = fold((uintptr_t)contract->modulus, form);
    bool squares = contract->a == contract->b;
    uint64_t fingerprint = fingerprint_of(contract->a, operand_bytes, ring);
    fingerprint = squares ? fingerprint : fingerprint_of(contract->b, operand_bytes, fingerprint);

    /* A space has either rings or the kernels that otherwise use this store. */
    store *values = tracing->shortcuts->values[PRODUCT];
    kernel_value *found = store_replay(values, fingerprint, bytes);
    if (!found) {
        found = add_value(values, fingerprint, bytes);
        found->shape = 2u * squares + multiply((uint32_t *)found->words, contract, modulus_of(contract, ring));
        found->shape |= eighths(contract->a, contract->limbs) << 2 | eighths(contract->b, contract->limbs) << 6;
    }
    return found;
}
