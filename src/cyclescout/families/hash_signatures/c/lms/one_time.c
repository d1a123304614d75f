#include "lms/lms.h"

enum { PURPOSE_ONE_TIME_KEY = 0x8080 };

CS_INLINE unsigned digit(const uint8_t *digits, unsigned bit, unsigned width)
{
    return (unsigned)digits[bit / 8] >> (8 - width - bit % 8) & ((1u << width) - 1);
}

CS_ROUTINE void cs_lms_one_time_key(const cs_lms_program *program, cs_lms_workspace *workspace, unsigned width,
                                    const uint8_t *links)
{
    CS_TRACE((), (digits, chains, walks));
    uint8_t *const block = workspace->block, *const node = workspace->node;
    const unsigned last = (1u << width) - 1;
    unsigned checksum = 0;
    CS_ROLLED
    for (unsigned bit = 0; bit != 256; bit += width) {
        CS_COUNT(digits, 1);
        checksum += last - digit(node, bit, width);
    }
    /* For the widths 1, 2, 4 and 8, the checksum's digits take 9, 10, 12 and 16 bits. */
    const unsigned checksum_bits = 8 + width;
    checksum <<= 16 - checksum_bits;
    node[32] = (uint8_t)(checksum >> 8);
    node[33] = (uint8_t)checksum;

    cs_lms_begin(workspace, PURPOSE_ONE_TIME_KEY);
    cs_store_be32(block + 52, 0x80);
    cs_store_be64(block + 56, 8 * (CS_LMS_LINK_AT + 32));
    CS_ROLLED
    for (unsigned bit = 0, chain = 0; bit != 256 + checksum_bits; bit += width, chain++, links += 32) {
        CS_COUNT(chains, 1);
        block[20] = (uint8_t)(chain >> 8);
        block[21] = (uint8_t)chain;
        cs_copy(block + CS_LMS_LINK_AT, links, 32);
        const unsigned first = digit(node, bit, width);
        if (first != last) {
            CS_COUNT(walks, 1);
            program->chain(program, block, first, last);
        }
        cs_lms_absorb(program, &workspace->hash, block + CS_LMS_LINK_AT, 32);
    }
    cs_lms_finish(program, workspace);
}
