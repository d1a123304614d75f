/* The steps that both kinds of padding share. */
#ifndef CYCLESCOUT_SIGNATURE_H
#define CYCLESCOUT_SIGNATURE_H

#include "api/internal.h"

#ifdef CYCLESCOUT_HAS_RSA_PRIVATE
/* Signs the padded message in place, if `status` says that there is one. */
CS_INLINE cyclescout_status cyclescout_sign(cyclescout_status status, const cyclescout_key *key, uint8_t *signature,
                                            size_t length, const uint8_t *random, uint32_t *workspace,
                                            size_t workspace_words)
{
    if (status == CYCLESCOUT_OK)
        status = cyclescout_rsa_private(key, signature, signature, length, random, workspace, workspace_words);
    if (status != CYCLESCOUT_OK)
        cyclescout_fill(signature, 0, length);
    return status;
}
#endif

#ifdef CYCLESCOUT_HAS_RSA_PUBLIC
/* Leaves the padded message at the end of the workspace, and at least as much room before it. */
CS_INLINE cyclescout_status cyclescout_recover(uint8_t **padded, const cyclescout_key *key, const uint8_t *signature,
                                               size_t length, uint32_t *workspace)
{
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cyclescout_stage *stage = open->stage;
    *padded = (uint8_t *)(workspace + stage->workspace_words) - length;
    return (cyclescout_status)cs_pk_rsa_public(stage->program, &open->pairs[0].key, *padded, signature, length, workspace);
}
#endif

#endif
