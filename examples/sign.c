/*
 * Signs with the code that docs/tutorial.md exports:  sign KEY DIGEST > SIGNATURE
 *
 * KEY is a PKCS #1 private key in DER, and DIGEST the 32 bytes of a SHA-256 hash.
 */
#include <stdio.h>

#include "cyclescout.h"

enum {
    LENGTH = CYCLESCOUT_STAGE_CLIENT_SIGN_MODULUS_BYTES,
    PACKED = CYCLESCOUT_STAGE_CLIENT_SIGN_PACKED_WORDS,
    WORDS = CYCLESCOUT_STAGE_CLIENT_SIGN_WORKSPACE_WORDS,
};

static cyclescout_bytes read_file(const char *name, uint8_t *room, size_t size)
{
    FILE *file = fopen(name, "rb");
    cyclescout_bytes content = {room, file ? fread(room, 1, size, file) : 0};
    if (file)
        fclose(file);
    return content;
}

/* Takes one field off the front of some DER, and returns what it holds: nothing, if it is cut short. */
static cyclescout_bytes take(cyclescout_bytes *der)
{
    size_t length = der->length > 1 ? der->data[1] : 0, start = length < 128 ? 2 : 2 + length - 128;
    if (start > 4 || start > der->length)
        return (cyclescout_bytes){NULL, 0};
    for (size_t i = 2; i < start; i++)
        length = (i > 2 ? length << 8 : 0) | der->data[i];
    if (length > der->length - start)
        return (cyclescout_bytes){NULL, 0};
    cyclescout_bytes content = {der->data + start, length};
    *der = (cyclescout_bytes){content.data + length, der->length - start - length};
    return content;
}

static cyclescout_numbers numbers_in(cyclescout_bytes der)
{
    cyclescout_numbers key;
    cyclescout_bytes version, fields = take(&der);
    cyclescout_bytes *order[] = {&version, &key.modulus, &key.e, &key.d, &key.p, &key.q, &key.dp, &key.dq, &key.q_inverse};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        *order[i] = take(&fields);
    return key;
}

int main(int count, char **arguments)
{
    static uint8_t der[5 * LENGTH], hash[CYCLESCOUT_MAX_DIGEST_BYTES], signature[LENGTH];
    static uint32_t packed[PACKED], workspace[WORDS];
    static cyclescout_key key;
    if (count != 3) {
        fputs("Usage: sign KEY DIGEST > SIGNATURE\n", stderr);
        return 2;
    }
    cyclescout_numbers numbers = numbers_in(read_file(arguments[1], der, sizeof der));
    cyclescout_bytes digest = read_file(arguments[2], hash, sizeof hash);

    const cyclescout_stage *stage = &cyclescout_stage_client_sign;
    cyclescout_status status = cyclescout_key_pack(packed, PACKED, stage, &numbers, workspace, WORDS);
    if (status == CYCLESCOUT_OK)
        status = cyclescout_key_open(&key, stage, packed);
    if (status == CYCLESCOUT_OK)
        status = cyclescout_pkcs1_sign(&key, signature, LENGTH, CYCLESCOUT_DIGEST_SHA256, digest, NULL, workspace, WORDS);
    if (status != CYCLESCOUT_OK) {
        fprintf(stderr, "Failed with cyclescout_status %d\n", (int)status);
        return 1;
    }
    return fwrite(signature, 1, LENGTH, stdout) != LENGTH;
}
