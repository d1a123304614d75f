/* RSASSA-PKCS1-v1_5. A verification pads the digest again and compares, so there is no parser to mislead. */
#include "api/signature.h"

enum { MIN_FILLING_BYTES = 8, FRAME_BYTES = 3, MAX_PREFIX_BYTES = 19 };

/* The DER of a DigestInfo, up to the digest, whose length is the last byte. */
#define SHA2_PREFIX(number, bytes)                                                                                     \
    {19, {0x30, 17 + bytes, 0x30, 13, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, number, 5, 0, 4, bytes}}

static const struct {
    uint8_t length, bytes[MAX_PREFIX_BYTES];
} prefixes[] = {
    [CYCLESCOUT_DIGEST_SHA1] = {15, {0x30, 33, 0x30, 9, 6, 5, 0x2b, 14, 3, 2, 0x1a, 5, 0, 4, 20}},
    [CYCLESCOUT_DIGEST_SHA224] = SHA2_PREFIX(4, 28),
    [CYCLESCOUT_DIGEST_SHA256] = SHA2_PREFIX(1, 32),
    [CYCLESCOUT_DIGEST_SHA384] = SHA2_PREFIX(2, 48),
    [CYCLESCOUT_DIGEST_SHA512] = SHA2_PREFIX(3, 64),
};

/* 00 01 ff ... ff 00, the prefix, the digest. */
static cyclescout_status pad(uint8_t *padded, size_t length, cyclescout_digest_kind kind, cyclescout_bytes digest)
{
    if ((size_t)kind >= sizeof prefixes / sizeof *prefixes)
        return CYCLESCOUT_BAD_ARGUMENT;
    cyclescout_bytes prefix = {prefixes[kind].bytes, prefixes[kind].length};
    if (prefix.length && digest.length != prefix.data[prefix.length - 1])
        return CYCLESCOUT_WRONG_LENGTH;
    if (!digest.length || digest.length > length - FRAME_BYTES - MIN_FILLING_BYTES - prefix.length)
        return CYCLESCOUT_WRONG_LENGTH;
    size_t start = length - digest.length - prefix.length;
    cyclescout_fill(padded, 0xff, start);
    padded[0] = padded[start - 1] = 0;
    padded[1] = 1;
    cyclescout_copy(padded + start, prefix);
    cyclescout_copy(padded + start + prefix.length, digest);
    return CYCLESCOUT_OK;
}

#ifdef CYCLESCOUT_HAS_RSA_PRIVATE
cyclescout_status cyclescout_pkcs1_sign(const cyclescout_key *key, uint8_t *signature, size_t length,
                                        cyclescout_digest_kind kind, cyclescout_bytes digest, const uint8_t *random,
                                        uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PRIVATE, length, workspace_words);
    if (status == CYCLESCOUT_OK)
        status = pad(signature, length, kind, digest);
    return cyclescout_sign(status, key, signature, length, random, workspace, workspace_words);
}
#endif

#ifdef CYCLESCOUT_HAS_RSA_PUBLIC
cyclescout_status cyclescout_pkcs1_verify(const cyclescout_key *key, const uint8_t *signature, size_t length,
                                          cyclescout_digest_kind kind, cyclescout_bytes digest, uint32_t *workspace,
                                          size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PUBLIC, length, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    uint8_t *found, *wanted = (uint8_t *)workspace;
    status = cyclescout_recover(&found, key, signature, length, workspace);
    if (status == CYCLESCOUT_OK)
        status = pad(wanted, length, kind, digest);
    if (status == CYCLESCOUT_OK && !cyclescout_equal(found, wanted, length))
        status = CYCLESCOUT_BAD_SIGNATURE;
    cyclescout_wipe(workspace, cyclescout_opened(key)->stage->workspace_words);
    return status;
}
#endif
