/* The commands that describe: params and topology. */
#ifndef ISOMT_LISTINGS_H
#define ISOMT_LISTINGS_H

#include "session.h"

void command_params(session *s);
void command_topology(session *s);

#endif
