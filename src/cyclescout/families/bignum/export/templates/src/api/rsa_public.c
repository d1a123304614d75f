#include "api/internal.h"

cyclescout_status cyclescout_rsa_public(const cyclescout_key *key, uint8_t *output, const uint8_t *input, size_t length,
                                        uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit(key, CYCLESCOUT_RSA_PUBLIC, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cyclescout_stage *stage = open->stage;
    status = (cyclescout_status)cs_pk_rsa_public(stage->program, &open->pairs[0].key, output, input, length, workspace);
    cyclescout_wipe(workspace, stage->workspace_words);
    if (stage->encrypts)
        cyclescout_wipe_frames(stage->stack_bytes);
    return status;
}
