#include "tls13/keys/keys.h"

CS_ROUTINE void cs_tls13_absorb(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *input,
                                size_t bytes)
{
    CS_TRACE((), (fills_block, has_blocks));
    const cs_hash *hash = suite->hash;
    const size_t block_bytes = hash->block_bytes;
    size_t held = schedule->transcript_bytes & (block_bytes - 1);
    uint8_t *const block = cs_tls13_block(suite, schedule);
    schedule->transcript_bytes += (uint32_t)bytes;
    if (bytes >= block_bytes - held) {
        CS_COUNT(fills_block, 1);
        const size_t taken = block_bytes - held, whole = (bytes - taken) & ~(block_bytes - 1);
        cs_copy(block + held, input, taken);
        hash->compress(schedule->memory, block, 0, block_bytes);
        if (whole) {
            CS_COUNT(has_blocks, 1);
            hash->compress(schedule->memory, input + taken, 0, whole);
        }
        input += taken + whole;
        bytes -= taken + whole;
        held = 0;
    }
    cs_copy(block + held, input, bytes);
}

CS_ROUTINE void cs_tls13_transcript_hash(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output)
{
    CS_TRACE((), ());
    _Alignas(8) uint8_t scratch[CS_TLS13_MAX_STATE_BYTES + CS_TLS13_MAX_BLOCK_BYTES], digest[CS_TLS13_MAX_STATE_BYTES];
    const size_t held = schedule->transcript_bytes & (suite->hash->block_bytes - 1);
    cs_hash_finish(suite->hash, schedule->memory, schedule->transcript_bytes - held, digest,
                   cs_tls13_block(suite, schedule), 0, held, scratch);
    cs_copy(output, digest, suite->secret_bytes);
}
