#include "symmetric/sha384/sha384.h"

CS_ROUTINE void cs_sha384_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace)
{
    CS_TRACE((), (passes, streams));
    const size_t bytes = message->input_bytes;
    /* The blocks of the scratch are free again by the time that the digests are written. */
    uint8_t *const whole = workspace + hash->lanes * hash->digest_bytes;
    CS_ROLLED
    for (size_t done = 0; done != message->streams; done += hash->lanes) {
        CS_COUNT(passes, 1);
        cs_hash_finish(hash, hash->initial_state, 0, whole, message->input + done * bytes, bytes, bytes, workspace);
        CS_ROLLED
        for (size_t lane = 0; lane != hash->lanes; lane++, output += CS_SHA384_BYTES) {
            CS_COUNT(streams, 1);
            cs_copy(output, whole + lane * hash->digest_bytes, CS_SHA384_BYTES);
        }
    }
}
