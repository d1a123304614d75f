#include "symmetric/common/stream.h"

CS_ROUTINE void cs_stream_message(const cs_stream_cipher *cipher, const cs_message *message, uint8_t *output,
                                  uint8_t *workspace)
{
    CS_TRACE((), ());
    cipher->set_key(workspace, message->key, message->key_bytes, message->iv);
    cipher->process(workspace, output, message->input, message->input_bytes);
}
