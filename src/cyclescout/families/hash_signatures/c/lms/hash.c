#include "lms/lms.h"

CS_ROUTINE void cs_lms_begin(cs_lms_workspace *workspace, unsigned purpose)
{
    CS_TRACE((), ());
    workspace->block[20] = (uint8_t)(purpose >> 8);
    workspace->block[21] = (uint8_t)purpose;
    cs_copy(workspace->hash.state, cs_sha256_initial_state, 32);
    cs_copy(workspace->hash.block, workspace->block, 24);
    workspace->hash.bytes = CS_LMS_PREFIX_BYTES;
}

CS_ROUTINE void cs_lms_absorb(const cs_lms_program *program, cs_lms_hash *hash, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), (blocks));
    size_t filled = hash->bytes % 64;
    hash->bytes += (uint32_t)bytes;
    CS_ROLLED
    while (bytes >= 64 - filled) {
        CS_COUNT(blocks, 1);
        cs_copy(hash->block + filled, input, 64 - filled);
        program->compress(hash->state, hash->block, 0, 64);
        input += 64 - filled;
        bytes -= 64 - filled;
        filled = 0;
    }
    cs_copy(hash->block + filled, input, bytes);
}

CS_ROUTINE void cs_lms_finish(const cs_lms_program *program, cs_lms_workspace *workspace)
{
    CS_TRACE((), ());
    cs_lms_hash *hash = &workspace->hash;
    const size_t zeros = (55 - hash->bytes) % 64;
    uint32_t padding[20];
    cs_fill(padding, 0, sizeof padding);
    uint8_t *bytes = (uint8_t *)padding;
    bytes[0] = 0x80;
    cs_store_be32(bytes + 1 + zeros + 4, hash->bytes << 3);
    cs_lms_absorb(program, hash, bytes, 1 + zeros + 8);
    cs_write_be32(workspace->node, hash->state, 32);
}
