#pragma once

#include "engine/engines/device.h"
#include "ui/session/lane.h"

namespace weedscope::ui {

/// The engines to choose from. OpenCL drivers can take a second to load, so at first it holds only the default one.
class EngineList : public QObject {
    Q_OBJECT

public:
    EngineList();

    [[nodiscard]] const std::vector<EngineListing>& engines() const { return m_engines; }
    /// Waits until it holds them all.
    void complete();

Q_SIGNALS:
    void changed();

private:
    void take(std::vector<EngineListing> engines);

    std::vector<EngineListing> m_engines;
    bool m_complete = false;
    Lane m_lane;
};

} // namespace weedscope::ui
