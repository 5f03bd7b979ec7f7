/* Why a launch was not saved. The preloaded library shares this file, so it includes nothing. */
#ifndef CAPTURE_OMISSION_H
#define CAPTURE_OMISSION_H

/* Each has its name in a capture, and words that follow "left out:". The first says the most. */
#define OMISSIONS(X) \
	X(OMITTED_BY_FAULT, "fault", "the GPU had faulted") \
	X(OMITTED_AS_WAITING, "waits", \
	  "it did not end in time, and may wait for the host, another stream or another GPU") \
	X(OMITTED_AS_COLLECTIVE, "collective", "it works together with other GPUs") \
	X(OMITTED_FOR_PEER, "peer-memory", "it reaches another GPU's memory") \
	X(OMITTED_FOR_MANAGED, "managed-memory", "it reaches managed memory") \
	X(OMITTED_FOR_TEXTURES, "textures", "it uses textures or surfaces") \
	X(OMITTED_FOR_HEAP, "device-heap", "it calls malloc or free on the GPU") \
	X(OMITTED_FOR_CHILDREN, "device-launch", "it calls the CUDA runtime on the GPU") \
	X(OMITTED_FOR_CODE, "unknown-code", "its code could not be found or read") \
	X(OMITTED_FOR_SIZE, "size", "its memory is more than its share of --max-size") \
	X(OMITTED_FOR_DISK, "disk", "the disk has too little room") \
	X(OMITTED_AS_UNREADABLE, "unreadable", "its memory could not be read") \
	X(OMITTED_AS_QUEUED, "stream-busy", "earlier work in its stream did not end in time") \
	X(OMITTED_AS_REFUSED, "refused", "the driver refused the launch") \
	X(OMITTED_BY_EXIT, "ended", "the program ended during the launch") \
	X(OMITTED_IN_GRAPH, "graph", "it was launched inside a CUDA graph") \
	X(OMITTED_AS_EARLY, "skipped", "it ran before the time that --skip gives") \
	X(OMITTED_BY_NAME, "not-selected", "--kernel does not match it")

#define OMISSION_ENUMERATOR(omission, name, words) omission,
enum unsaved_reason { NOT_OMITTED, OMISSIONS(OMISSION_ENUMERATOR) OMISSION_COUNT };
#undef OMISSION_ENUMERATOR

#endif
