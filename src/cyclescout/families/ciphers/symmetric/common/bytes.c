#include "symmetric/common/message.h"

CS_ROUTINE void cs_copy(void *output, const void *input, size_t bytes)
{
    CS_TRACE((), (has_words, words, has_bytes, single_bytes));
    uint8_t *to = output;
    const uint8_t *from = input;
    /* A mask in place of a branch, for which no event is left. */
    size_t in_words = bytes & ~(size_t)3 & -(size_t)((((uintptr_t)to | (uintptr_t)from) & 3) == 0);
    const uint8_t *words_end = from + in_words, *end = from + bytes;
    CS_COUNT(has_words, in_words != 0);
    CS_COUNT(words, in_words / 4);
    CS_COUNT(has_bytes, in_words != bytes);
    CS_COUNT(single_bytes, bytes - in_words);
    CS_ROLLED
    for (; from != words_end; from += 4, to += 4)
        cs_put_word(to, 0, cs_get_word(from, 0));
    CS_ROLLED
    while (from != end)
        *to++ = *from++;
}

CS_ROUTINE void cs_fill(void *output, uint32_t word, size_t bytes)
{
    CS_TRACE((), (quads));
    CS_COUNT(quads, bytes / 16);
    uint8_t *to = output, *end = to + bytes;
    CS_ROLLED
    do {
        CS_UNROLL_BY(4)
        for (size_t i = 0; i < 4; i++)
            cs_put_word(to, i, word);
    } while ((to += 16) != end);
}

CS_ROUTINE void cs_xor(uint8_t *output, const uint8_t *a, const uint8_t *b, size_t bytes)
{
    CS_TRACE((), (has_quads, quads, has_bytes, single_bytes));
    CS_COUNT(has_quads, bytes >= 16);
    CS_COUNT(quads, bytes / 16);
    CS_COUNT(has_bytes, bytes % 16 != 0);
    CS_COUNT(single_bytes, bytes % 16);
    const uint8_t *quads_end = a + (bytes & ~(size_t)15), *end = a + bytes;
    CS_ROLLED
    for (; a != quads_end; a += 16, b += 16, output += 16) {
        CS_UNROLL_BY(4)
        for (size_t i = 0; i < 4; i++)
            cs_put_word(output, i, cs_get_word(a, i) ^ cs_get_word(b, i));
    }
    CS_ROLLED
    while (a != end)
        *output++ = *a++ ^ *b++;
}
