/*
 * The challenge times a polynomial of s1 or s2, by additions alone, and four coefficients at a time.
 *
 * Word m of a table holds the fields of coefficients m, m + 64, m + 128 and m + 192, of the polynomial followed by its
 * negation. So the product with any power of X is 64 words in a row. A byte holds the sum of up to 127 / eta terms.
 */
#include "ml_dsa/ring.h"

enum { QUARTER = CS_COEFFICIENTS / 4, TABLE_WORDS = 5 * QUARTER };

/* As many sums as stay in registers. */
#if defined(__thumb__) && !defined(__thumb2__)
enum { BLOCK = 4 };
#elif defined(__riscv) && !defined(__riscv_32e)
enum { BLOCK = 16 };
#else
enum { BLOCK = 8 };
#endif

CS_ROUTINE void cs_dsa_list_terms(cs_dsa_terms *terms, const int32_t *challenge, unsigned weight)
{
    CS_TRACE((), (added, subtracted));
    uint8_t *front = terms->offsets, *back = front + weight;
    CS_UNROLL
    for (unsigned power = 0; power != CS_COEFFICIENTS; power++) {
        if (challenge[power] > 0) {
            CS_COUNT(added, 1);
            *front++ = (uint8_t)~power;
        } else if (challenge[power]) {
            CS_COUNT(subtracted, 1);
            *--back = (uint8_t)~power;
        }
    }
    terms->added = (uint8_t)(front - terms->offsets);
    terms->count = (uint8_t)weight;
}

CS_INLINE void make_table(uint32_t *table, const uint8_t *packed, unsigned bits, uint32_t eta)
{
    LATTICE_ROLLED
    for (const uint32_t *const end = table + QUARTER; table != end; packed += bits) {
        uint32_t groups[4];
        LATTICE_EACH(quarter, 4)
            lattice_load_group(groups + quarter, packed + QUARTER / LATTICE_GROUP * bits * quarter, bits);
        LATTICE_ROLLED
        for (const uint32_t *const group_end = table + LATTICE_GROUP; table != group_end; table++) {
            uint32_t word = 0;
            LATTICE_EACH(quarter, 4) {
                word |= lattice_opaque(lattice_field(groups + quarter, 0, bits)) << 8 * quarter;
                groups[quarter] >>= bits;
            }
            /* A field is eta less the coefficient, so that of the negation is 2 eta less the field. */
            LATTICE_EACH(quarter, 5) {
                table[QUARTER * quarter] = word;
                word = lattice_opaque((word >> 8) - (word << 24)) + (2 * eta << 24);
            }
        }
    }
}

/* Of the terms from `first` to `end`, as signed bytes. */
CS_INLINE void sum_terms(uint32_t *sums, const uint32_t *table, const cs_dsa_terms *terms, unsigned first, unsigned end,
                         uint32_t eta)
{
    const unsigned turn = terms->added < first ? first : terms->added < end ? terms->added : end;
    const uint32_t bias = (128 - eta * (2 * turn - first - end)) * 0x01010101;
    LATTICE_ROLLED
    for (const uint32_t *const last = table + QUARTER; table != last; table += BLOCK, sums += BLOCK) {
        uint32_t block[BLOCK];
        LATTICE_EACH(i, BLOCK)
            block[i] = bias;
        const uint8_t *offset = terms->offsets + first;
        LATTICE_ROLLED
        for (; offset != terms->offsets + turn; offset++) {
            const uint32_t *const term = table + *offset;
            LATTICE_EACH(i, BLOCK)
                block[i] += term[1 + i];
        }
        LATTICE_ROLLED
        for (; offset != terms->offsets + end; offset++) {
            const uint32_t *const term = table + *offset;
            LATTICE_EACH(i, BLOCK)
                block[i] -= term[1 + i];
        }
        LATTICE_EACH(i, BLOCK)
            sums[i] = block[i] ^ 0x80808080;
    }
}

CS_INLINE void times_secret(int32_t *work, const cs_dsa_terms *terms, const uint8_t *packed, unsigned bits,
                            uint32_t eta, unsigned batches)
{
    uint32_t *const table = (uint32_t *)work, *const sums = table + TABLE_WORDS;
    make_table(table, packed, bits, eta);
    LATTICE_ROLLED
    for (unsigned batch = 0; batch != batches; batch++) {
        const unsigned count = terms->count;
        sum_terms(sums + QUARTER * batch, table, terms, count * batch / batches, count * (batch + 1) / batches, eta);
    }
    CS_UNROLL
    for (size_t i = 0; i != QUARTER; i++) {
        const uint32_t one = sums[i], other = batches == 2 ? sums[QUARTER + i] : 0;
        LATTICE_EACH(quarter, 4)
            work[QUARTER * quarter + i] = (int8_t)(one >> 8 * quarter) + (int8_t)(other >> 8 * quarter);
    }
}

CS_ROUTINE void cs_dsa_times_secret2(int32_t *work, const cs_dsa_terms *terms, const uint8_t *packed)
{
    CS_TRACE((), (summed));
    CS_COUNT(summed, terms->count);
    times_secret(work, terms, packed, 3, 2, 1);
}

CS_ROUTINE void cs_dsa_times_secret4(int32_t *work, const cs_dsa_terms *terms, const uint8_t *packed)
{
    CS_TRACE((), (summed));
    CS_COUNT(summed, terms->count);
    times_secret(work, terms, packed, 4, 4, 2);
}
