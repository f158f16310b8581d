#pragma once

#include "engine/spray/spray_settings.h"

#include <QDialog>

#include <memory>

namespace weedscope::ui {

/// The rig and the broker as last accepted. Spraying itself is always off.
SpraySettings rememberedSpraySettings();

/// It can be accepted only with settings that checkSpraySettings passes, and then remembers them.
class SprayDialog : public QDialog {
    Q_OBJECT

public:
    /// `classes` are the model's.
    SprayDialog(const SpraySettings& settings, std::vector<std::string> classes, QWidget* parent = nullptr);

    [[nodiscard]] SpraySettings settings() const;
    void accept() override;

private:
    struct Fields;
    std::vector<std::string> m_classes;
    std::shared_ptr<Fields> m_fields;
};

} // namespace weedscope::ui
