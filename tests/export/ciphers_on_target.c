/* Each function works on 256 secret bytes, and after each call adds to `seen` what lies below the stack pointer. */
#include "cyclescout.h"
#include "cyclescout_stage_mac.h"

enum { WATCHED_WORDS = 512 };

static uint8_t output[256];

#define WATCHED(call)                                                                                                  \
    do {                                                                                                               \
        const volatile uint32_t *top;                                                                                  \
        call;                                                                                                          \
        __asm__ volatile("mov %0, sp" : "=r"(top));                                                                    \
        for (int i = 0; i < WATCHED_WORDS; i++)                                                                        \
            seen[i] = 31 * seen[i] + top[-1 - i];                                                                      \
    } while (0)

void use_raw(uint32_t *seen, const uint8_t *secret)
{
    static _Alignas(8) uint8_t workspace[CYCLESCOUT_STAGE_MAC_WORKSPACE_BYTES];
    const cs_message message = {secret, 32, NULL, NULL, 0, secret, 200, 1};
    WATCHED(cs_hmac_message(&cyclescout_stage_mac, &message, output, workspace));
}

void use_mac(uint32_t *seen, const uint8_t *secret)
{
    static cyclescout_stage_mac_context context;
    WATCHED(cyclescout_stage_mac_init(&context, secret, 100));
    WATCHED(cyclescout_stage_mac_update(&context, secret, 189));
    WATCHED(cyclescout_stage_mac_verify(&context, secret + 224, 32));
}

void use_cbc(uint32_t *seen, const uint8_t *secret)
{
    static cyclescout_stage_seal_context context;
    size_t written;
    WATCHED(cyclescout_stage_seal_init(&context, secret, 16, secret + 16, 16));
    WATCHED(cyclescout_stage_seal_update(&context, output, 256, &written, secret, 71));
    WATCHED(cyclescout_stage_seal_update(&context, output + 1, 255, &written, secret, 57));
    WATCHED(cyclescout_stage_seal_final(&context));
}

void use_aead(uint32_t *seen, const uint8_t *secret)
{
    static cyclescout_stage_poly_context context;
    WATCHED(cyclescout_stage_poly_init(&context, CYCLESCOUT_DECRYPT, secret, 32, secret + 32, 12));
    WATCHED(cyclescout_stage_poly_associate(&context, secret + 1, 45));
    WATCHED(cyclescout_stage_poly_update(&context, output, secret, 199));
    WATCHED(cyclescout_stage_poly_verify(&context, secret + 240, 16));
}
