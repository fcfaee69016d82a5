/* What only csidh_mt does. */
#ifndef ISOMT_CSIDH_COMMANDS_H
#define ISOMT_CSIDH_COMMANDS_H

#include "experiments.h"

void command_genkey(session *s);
void command_pubkey(session *s);
void command_derive(session *s);
void command_validate(session *s);
void command_action(session *s);
void command_isogeny(session *s);

extern const operation csidh_operations[];

#endif
