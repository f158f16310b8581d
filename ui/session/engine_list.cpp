#include "ui/session/engine_list.h"

#include "engine/cpu/cpu_engine.h"
#include "engine/engines/registry.h"

namespace weedscope::ui {

EngineList::EngineList(Boards& boards) : m_boards(boards), m_engines{{defaultEngine, cpuEngineName(), {}}}
{
    connect(&boards, &Boards::changed, this, &EngineList::changed);
    m_lane.add({}, [this](const Progress& /*progress*/) { return [this, engines = listEngines()] { take(engines); }; });
}

std::vector<EngineListing> EngineList::engines() const
{
    std::vector<EngineListing> engines = m_engines;
    std::ranges::copy(m_boards.engines(), std::back_inserter(engines));
    return engines;
}

void EngineList::complete()
{
    if (!m_complete)
        take(listEngines());
}

void EngineList::take(std::vector<EngineListing> engines)
{
    if (std::exchange(m_complete, true))
        return;
    m_engines = std::move(engines);
    Q_EMIT changed();
}

} // namespace weedscope::ui
