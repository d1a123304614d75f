/* A boot loader's check of an image, written against the export of `secure-boot`. */
#include "cyclescout.h"

enum { WORDS = CYCLESCOUT_STAGE_VERIFY_IMAGE_WORKSPACE_WORDS };

static union {
    cyclescout_stage_hash_image_context hashing;
    struct {
        cyclescout_key key;
        uint32_t workspace[WORDS];
    };
} memory;

cyclescout_status boot(const uint8_t *image, size_t length, const uint8_t *signature)
{
    uint8_t digest[CYCLESCOUT_STAGE_HASH_IMAGE_DIGEST_BYTES];
    cyclescout_stage_hash_image_init(&memory.hashing);
    cyclescout_stage_hash_image_update(&memory.hashing, image, length);
    cyclescout_status status = cyclescout_stage_hash_image_final(&memory.hashing, digest, sizeof digest);
    if (status == CYCLESCOUT_OK)
        status = cyclescout_key_open(&memory.key, &cyclescout_stage_verify_image, cyclescout_packed_key_verify_image);
    if (status != CYCLESCOUT_OK)
        return status;
    return cyclescout_pkcs1_verify(&memory.key, signature, cyclescout_modulus_bytes(&memory.key), CYCLESCOUT_DIGEST_SHA256,
                                   (cyclescout_bytes){digest, sizeof digest}, memory.workspace, WORDS);
}
