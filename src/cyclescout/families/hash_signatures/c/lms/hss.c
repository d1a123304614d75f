#include "lms/lms.h"

enum { MOST_LEVELS = 8 };

/* That of a tree's signatures, or 0 if its key has a type that RFC 8554 lacks. */
CS_INLINE size_t signature_length(const uint8_t *key)
{
    const uint32_t tree_type = cs_load_be32(key), one_time_type = cs_load_be32(key + 4);
    if (tree_type - 5 > 4 || one_time_type - 1 > 3)
        return 0;
    return 44 + 32 * (cs_lms_chain_count(one_time_type) + 5 * (tree_type - 4));
}

CS_ROUTINE void cs_hss_verify(const cs_lms_program *program, uint8_t *is_valid, const uint8_t *key,
                              const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                              size_t message_bytes, cs_lms_workspace *workspace)
{
    CS_TRACE((), (lower_trees));
    *is_valid = 0;
    uint32_t trees_below = cs_load_be32(key) - 1;
    if (trees_below >= MOST_LEVELS || signature_bytes < 4 || cs_load_be32(signature) != trees_below)
        return;
    const uint8_t *const end = signature + signature_bytes;
    key += 4;
    signature += 4;
    CS_ROLLED
    for (; trees_below; trees_below--) {
        CS_COUNT(lower_trees, 1);
        const size_t length = signature_length(key);
        if (!length || (size_t)(end - signature) < length + CS_LMS_KEY_BYTES ||
            !cs_lms_verify(program, workspace, key, signature, signature + length, CS_LMS_KEY_BYTES))
            return;
        key = signature + length;
        signature = key + CS_LMS_KEY_BYTES;
    }
    const size_t length = signature_length(key);
    if (length && (size_t)(end - signature) == length)
        *is_valid = cs_lms_verify(program, workspace, key, signature, message, message_bytes);
}
