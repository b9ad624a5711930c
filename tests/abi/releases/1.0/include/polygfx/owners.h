/* Owners: further faces of one device, for subsystems and scripts. Part of <polygfx/polygfx.h>, whose rules apply.
 *
 * An owner is a pgfx_device, and the device as opened is the first. What an owner makes is its own: no other can use it
 * unless it is shared, and none can ever destroy it. A frame, pass or bundle uses objects with the rights of the owner
 * that began it. This guards against mistakes; it is no barrier to hostile code in the same process. */
#ifndef POLYGFX_OWNERS_H
#define POLYGFX_OWNERS_H

#include <polygfx/frame.h>

/* pgfx_close_device drops an owner: that cancels what it has open, and destroys its objects and the owners that it
 * made, without a word about leaks. What others have built on its shared objects keeps working. `label` may be null. */
PGFX_EXPORT pgfx_result pgfx_create_owner(pgfx_device device, const char* label, pgfx_device* owner);

/* Lets every owner of the device use the object, for good. `id` is that of any handle that `owner` made. */
PGFX_EXPORT pgfx_result pgfx_share_object(pgfx_device owner, uint64_t id);

/* Gives a second handle to the open frame, whose passes and commands have this owner's rights. It is stale when the
 * frame is. It can't end the frame, and pgfx_cancel_frame on it only gives it up, cancelling its open pass. */
PGFX_EXPORT pgfx_result pgfx_join_frame(pgfx_device owner, pgfx_frame frame, pgfx_frame* joined);

#endif
