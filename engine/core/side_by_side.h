#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace weedscope {

/// Isolated, so that a thread that waits here does not take up other photos meanwhile.
template <class Work> void sideBySide(std::size_t count, const Work& work)
{
    if (count == 1)
        work(0);
    else
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

} // namespace weedscope
