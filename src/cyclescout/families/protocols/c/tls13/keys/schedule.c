#include "tls13/keys/keys.h"

typedef struct {
    _Alignas(4) uint8_t bytes[CS_TLS13_MAX_SECRET_BYTES];
} secret_room;

/* HKDF-Extract under the salt in `room`. Zeros stand for an input that is absent. */
CS_INLINE void extract(const cs_tls13_suite *suite, uint8_t *pads, uint8_t *room, const uint8_t *input, size_t bytes)
{
    cs_tls13_key(suite, pads, room);
    cs_fill(room, 0, suite->secret_bytes);
    cs_tls13_mac(suite, pads, room, suite->secret_bytes, bytes ? input : room, bytes ? bytes : suite->secret_bytes);
    cs_tls13_key(suite, pads, room);
}

/* Derive-Secret of the schedule's latest secret, given the hash of its messages. */
CS_INLINE void derive(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output, const uint8_t *label,
                      size_t label_bytes, const uint8_t *hash)
{
    const size_t bytes = suite->secret_bytes;
    cs_tls13_expand(suite, cs_tls13_pads(suite, schedule), output, bytes, label, label_bytes, hash, bytes);
}

CS_ROUTINE void cs_tls13_start(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *psk,
                               size_t psk_bytes)
{
    CS_TRACE((), (has_input));
    CS_COUNT(has_input, psk_bytes != 0);
    secret_room salt;
    schedule->transcript_bytes = 0;
    cs_copy(schedule->memory, suite->hash->initial_state, suite->hash->digest_bytes);
    cs_fill(salt.bytes, 0, suite->secret_bytes);
    extract(suite, cs_tls13_pads(suite, schedule), salt.bytes, psk, psk_bytes);
}

CS_ROUTINE void cs_tls13_advance(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *input,
                                 size_t bytes)
{
    CS_TRACE((), (has_input));
    CS_COUNT(has_input, bytes != 0);
    secret_room salt;
    derive(suite, schedule, salt.bytes, CS_TLS13_LABEL("derived"), suite->empty_hash);
    extract(suite, cs_tls13_pads(suite, schedule), salt.bytes, input, bytes);
}

CS_ROUTINE void cs_tls13_finished(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output,
                                  const uint8_t *secret)
{
    CS_TRACE((), ());
    cs_tls13_keyed pads;
    secret_room room;
    cs_tls13_key(suite, pads.bytes, secret);
    cs_tls13_expand(suite, pads.bytes, room.bytes, suite->secret_bytes, CS_TLS13_LABEL("finished"), secret, 0);
    cs_tls13_key(suite, pads.bytes, room.bytes);
    cs_tls13_transcript_hash(suite, schedule, room.bytes);
    cs_tls13_mac(suite, pads.bytes, output, suite->secret_bytes, room.bytes, suite->secret_bytes);
}

CS_ROUTINE void cs_tls13_binder(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output,
                                size_t is_external)
{
    CS_TRACE((), (external));
    CS_COUNT(external, is_external != 0);
    secret_room key;
    const char *const label = is_external ? "ext binder" : "res binder";
    derive(suite, schedule, key.bytes, (const uint8_t *)label, sizeof "res binder" - 1, suite->empty_hash);
    cs_tls13_finished(suite, schedule, output, key.bytes);
}

CS_ROUTINE void cs_tls13_enter_handshake(const cs_tls13_suite *suite, cs_tls13_schedule *schedule,
                                         const uint8_t *shared, size_t shared_bytes)
{
    CS_TRACE((), ());
    secret_room hash;
    uint8_t *const secrets = cs_tls13_handshake_secrets(suite, schedule);
    cs_tls13_advance(suite, schedule, shared, shared_bytes);
    cs_tls13_transcript_hash(suite, schedule, hash.bytes);
    derive(suite, schedule, secrets, CS_TLS13_LABEL("c hs traffic"), hash.bytes);
    derive(suite, schedule, secrets + suite->secret_bytes, CS_TLS13_LABEL("s hs traffic"), hash.bytes);
}

CS_ROUTINE void cs_tls13_enter_application(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *secrets)
{
    CS_TRACE((), ());
    secret_room hash;
    cs_tls13_advance(suite, schedule, secrets, 0);
    cs_tls13_transcript_hash(suite, schedule, hash.bytes);
    derive(suite, schedule, secrets, CS_TLS13_LABEL("c ap traffic"), hash.bytes);
    derive(suite, schedule, secrets + suite->secret_bytes, CS_TLS13_LABEL("s ap traffic"), hash.bytes);
    derive(suite, schedule, secrets + 2 * suite->secret_bytes, CS_TLS13_LABEL("exp master"), hash.bytes);
}

CS_ROUTINE void cs_tls13_resumption_secret(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output)
{
    CS_TRACE((), ());
    secret_room hash;
    cs_tls13_transcript_hash(suite, schedule, hash.bytes);
    derive(suite, schedule, output, CS_TLS13_LABEL("res master"), hash.bytes);
}
