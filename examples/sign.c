/*
 * Signs standard input with the code that docs/tutorial.md exports:  sign < MESSAGE > SIGNATURE
 *
 * Link it with the file that `cyclescout key pack` wrote. The signature is ECDSA with SHA-256, in DER.
 */
#include <stdio.h>

#include "cyclescout.h"

static cyclescout_status hash_input(uint8_t *digest, size_t digest_size)
{
    cyclescout_stage_hash_client_context hashing;
    uint8_t piece[256];
    size_t length;

    /* A call that fails ends the message, so the status of the last one covers all. */
    cyclescout_stage_hash_client_init(&hashing);
    while ((length = fread(piece, 1, sizeof piece, stdin)))
        cyclescout_stage_hash_client_update(&hashing, piece, length);
    return cyclescout_stage_hash_client_final(&hashing, digest, digest_size);
}

int main(void)
{
    static cyclescout_stage_client_sign_workspace workspace;
    uint8_t digest[CYCLESCOUT_STAGE_HASH_CLIENT_DIGEST_BYTES];
    uint8_t signature[CYCLESCOUT_STAGE_CLIENT_SIGN_SIGN_DER_SIGNATURE_MAX_BYTES];
    size_t length = 0;

    const cyclescout_bytes key = {cyclescout_packed_key_client_sign, sizeof cyclescout_packed_key_client_sign};
    /* The nonce is that of RFC 6979. A device that has random bytes should add some here, against induced faults. */
    const cyclescout_bytes fresh = {NULL, 0};

    cyclescout_status status = hash_input(digest, sizeof digest);
    if (status == CYCLESCOUT_OK)
        status = cyclescout_stage_client_sign_sign_der(
            signature, sizeof signature, &length, key, (cyclescout_bytes){digest, sizeof digest}, fresh, &workspace);
    if (status != CYCLESCOUT_OK || ferror(stdin)) {
        fprintf(stderr, "The input could not be read or signed (status %d).\n", (int)status);
        return 1;
    }
    return fwrite(signature, 1, length, stdout) == length ? 0 : 1;
}
