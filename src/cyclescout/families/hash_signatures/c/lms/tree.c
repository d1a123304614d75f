#include "lms/lms.h"

enum { PURPOSE_MESSAGE = 0x8181, PURPOSE_LEAF = 0x8282, PURPOSE_PARENT = 0x8383 };

CS_ROUTINE void cs_lms_climb(const cs_lms_program *program, cs_lms_workspace *workspace, uint32_t leaf,
                             const uint8_t *path)
{
    CS_TRACE((), (levels));
    cs_store_be32(workspace->block + 16, leaf);
    cs_lms_begin(workspace, PURPOSE_LEAF);
    cs_lms_absorb(program, &workspace->hash, workspace->node, 32);
    cs_lms_finish(program, workspace);
    uint32_t number = leaf;
    CS_ROLLED
    do {
        CS_COUNT(levels, 1);
        const uint8_t *const children[2] = {workspace->node, path};
        cs_store_be32(workspace->block + 16, number / 2);
        cs_lms_begin(workspace, PURPOSE_PARENT);
        cs_lms_absorb(program, &workspace->hash, children[number % 2], 32);
        cs_lms_absorb(program, &workspace->hash, children[1 - number % 2], 32);
        cs_lms_finish(program, workspace);
        path += 32;
    } while ((number /= 2) != 1);
}

CS_ROUTINE bool cs_lms_verify(const cs_lms_program *program, cs_lms_workspace *workspace, const uint8_t *key,
                              const uint8_t *signature, const uint8_t *message, size_t message_bytes)
{
    CS_TRACE((), ());
    const uint32_t tree_type = cs_load_be32(key), one_time_type = cs_load_be32(key + 4);
    const uint32_t leaves = 1u << 5 * (tree_type - 4), position = cs_load_be32(signature);
    const uint8_t *const links = signature + 40, *const path = links + 32 * cs_lms_chain_count(one_time_type) + 4;
    if (position >= leaves || cs_load_be32(signature + 4) != one_time_type || cs_load_be32(path - 4) != tree_type)
        return false;

    cs_copy(workspace->block, key + 8, 16);
    cs_store_be32(workspace->block + 16, position);
    cs_lms_begin(workspace, PURPOSE_MESSAGE);
    cs_lms_absorb(program, &workspace->hash, signature + 8, 32);
    cs_lms_absorb(program, &workspace->hash, message, message_bytes);
    cs_lms_finish(program, workspace);
    cs_lms_one_time_key(program, workspace, 1u << (one_time_type - 1), links);
    cs_lms_climb(program, workspace, leaves + position, path);

    unsigned difference = 0;
    CS_ROLLED
    for (size_t i = 0; i < 32; i++)
        difference |= (unsigned)(workspace->node[i] ^ key[24 + i]);
    return difference == 0;
}
