#include "api/internal.h"

cyclescout_status cyclescout_group_power(const cyclescout_key *key, uint8_t *output, const uint8_t *base, size_t length,
                                         const uint8_t *exponent, size_t exponent_length, const uint8_t *factor,
                                         uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit(key, CYCLESCOUT_GROUP_POWER, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    const cyclescout_open_key *open = cyclescout_opened(key);
    size_t top_bit = open->group.exponent_bits - 1;
    if (exponent_length != top_bit / 8 + 1)
        return CYCLESCOUT_WRONG_LENGTH;
    unsigned any = 0;
    CS_ROLLED
    for (size_t i = 0; i < exponent_length; i++)
        any |= exponent[i];
    if (!any || exponent[0] >> top_bit % 8 > 1)
        return CYCLESCOUT_BAD_ARGUMENT;

    const cs_pk_program *program = open->stage->program;
    cs_pk_status found = cs_pk_group_power(program, &open->group, output, base, length, exponent, factor, workspace);
    cyclescout_wipe(workspace, open->stage->workspace_words);
    cyclescout_wipe_frames(open->stage->stack_bytes);
    return found == CS_PK_BAD_BASE ? CYCLESCOUT_BAD_PEER_VALUE : (cyclescout_status)found;
}
