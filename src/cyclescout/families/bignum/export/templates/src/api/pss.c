/* RSASSA-PSS. The padded message has one bit fewer than the modulus: a masked block, a seal, and the byte bc. */
#include "api/signature.h"

enum { TRAILER = 0xbc };

typedef struct {
    uint8_t *block; /* zeros, the byte 01, the salt */
    size_t block_bytes;
    uint8_t *seal;   /* the hash of the digest and the salt */
    uint8_t top_mask; /* the bits of the block's first byte that are in use */
} layout;

static cyclescout_status lay_out(layout *parts, uint8_t *padded, size_t length, const cyclescout_key *key,
                                 const cyclescout_hash *hash, cyclescout_bytes digest)
{
    size_t bits = cyclescout_opened(key)->pairs[0].modulus.bits - 1, bytes = (bits + 7) / 8;
    if (!hash->digest_bytes || hash->digest_bytes > CYCLESCOUT_MAX_DIGEST_BYTES)
        return CYCLESCOUT_BAD_ARGUMENT;
    if (digest.length != hash->digest_bytes || digest.length + 2 > bytes)
        return CYCLESCOUT_WRONG_LENGTH;
    parts->block = padded + length - bytes;
    parts->block_bytes = bytes - digest.length - 1;
    parts->seal = parts->block + parts->block_bytes;
    parts->top_mask = (uint8_t)(0xff >> (8 * bytes - bits));
    return CYCLESCOUT_OK;
}

static cyclescout_status seal(uint8_t *result, const cyclescout_hash *hash, cyclescout_bytes digest,
                              cyclescout_bytes salt)
{
    static const uint8_t zeros[8] = {0};
    const cyclescout_bytes message[] = {{zeros, sizeof zeros}, digest, salt};
    return hash->compute(hash->context, result, message, salt.length ? 3 : 2) ? CYCLESCOUT_HASH_FAILED : CYCLESCOUT_OK;
}

/* MGF1 of the seal, which both masks and unmasks. */
static cyclescout_status mask(const layout *parts, const cyclescout_hash *hash)
{
    uint8_t counter[CS_LIMB_BYTES], stream[CYCLESCOUT_MAX_DIGEST_BYTES];
    const cyclescout_bytes message[] = {{parts->seal, hash->digest_bytes}, {counter, sizeof counter}};
    size_t done = 0;
    for (cs_limb count = 0; done < parts->block_bytes; count++) {
        cs_mp_to_bytes(counter, &count, sizeof counter);
        if (hash->compute(hash->context, stream, message, 2))
            return CYCLESCOUT_HASH_FAILED;
        for (size_t i = 0; i < hash->digest_bytes && done < parts->block_bytes; i++)
            parts->block[done++] ^= stream[i];
    }
    parts->block[0] &= parts->top_mask;
    return CYCLESCOUT_OK;
}

#ifdef CYCLESCOUT_HAS_RSA_PRIVATE
static cyclescout_status pad(uint8_t *padded, size_t length, const cyclescout_key *key, const cyclescout_hash *hash,
                             cyclescout_bytes digest, cyclescout_bytes salt)
{
    layout parts;
    cyclescout_status status = lay_out(&parts, padded, length, key, hash, digest);
    if (status != CYCLESCOUT_OK)
        return status;
    if (salt.length >= parts.block_bytes)
        return CYCLESCOUT_WRONG_LENGTH;
    cyclescout_fill(padded, 0, length);
    parts.block[parts.block_bytes - salt.length - 1] = 1;
    cyclescout_copy(parts.seal - salt.length, salt);
    padded[length - 1] = TRAILER;
    status = seal(parts.seal, hash, digest, salt);
    return status == CYCLESCOUT_OK ? mask(&parts, hash) : status;
}

cyclescout_status cyclescout_pss_sign(const cyclescout_key *key, uint8_t *signature, size_t length,
                                      const cyclescout_hash *hash, cyclescout_bytes digest, cyclescout_bytes salt,
                                      const uint8_t *random, uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PRIVATE, length, workspace_words);
    if (status == CYCLESCOUT_OK)
        status = pad(signature, length, key, hash, digest, salt);
    return cyclescout_sign(status, key, signature, length, random, workspace, workspace_words);
}
#endif

#ifdef CYCLESCOUT_HAS_RSA_PUBLIC
/* `room` takes a digest. */
static cyclescout_status check(uint8_t *padded, size_t length, const cyclescout_key *key, const cyclescout_hash *hash,
                               cyclescout_bytes digest, size_t salt_length, uint8_t *room)
{
    layout parts;
    cyclescout_status status = lay_out(&parts, padded, length, key, hash, digest);
    if (status != CYCLESCOUT_OK)
        return status;
    if (padded[length - 1] != TRAILER || (parts.block != padded && padded[0]) || parts.block[0] > parts.top_mask)
        return CYCLESCOUT_BAD_SIGNATURE;
    if ((status = mask(&parts, hash)) != CYCLESCOUT_OK)
        return status;

    const uint8_t *marker = parts.block;
    while (marker != parts.seal - 1 && !*marker)
        marker++;
    cyclescout_bytes salt = {marker + 1, (size_t)(parts.seal - marker) - 1};
    if (*marker != 1 || (salt_length != CYCLESCOUT_ANY_SALT_LENGTH && salt_length != salt.length))
        return CYCLESCOUT_BAD_SIGNATURE;
    if ((status = seal(room, hash, digest, salt)) != CYCLESCOUT_OK)
        return status;
    return cyclescout_equal(room, parts.seal, digest.length) ? CYCLESCOUT_OK : CYCLESCOUT_BAD_SIGNATURE;
}

cyclescout_status cyclescout_pss_verify(const cyclescout_key *key, const uint8_t *signature, size_t length,
                                        const cyclescout_hash *hash, cyclescout_bytes digest, size_t salt_length,
                                        uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PUBLIC, length, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    uint8_t *padded;
    status = cyclescout_recover(&padded, key, signature, length, workspace);
    if (status == CYCLESCOUT_OK)
        status = check(padded, length, key, hash, digest, salt_length, (uint8_t *)workspace);
    cyclescout_wipe(workspace, cyclescout_opened(key)->stage->workspace_words);
    return status;
}
#endif
