#pragma once

#include <QWidget>

#include <functional>
#include <vector>

class QComboBox;
class QFormLayout;

namespace weedscope::ui {

class ModelList;

/// The trainer's options that few need. Each starts at the trainer's own default, and is passed on only if changed.
class AdvancedOptions : public QWidget {
    Q_OBJECT

public:
    explicit AdvancedOptions(const ModelList& models);

    /// A model that is fine-tuned brings its own weights and preprocessing.
    void setFineTuning(bool fineTuning);
    [[nodiscard]] QStringList arguments() const;

Q_SIGNALS:
    void changed();

private:
    struct Option {
        QString flag;
        QWidget* field = nullptr;
        /// Empty for the default.
        std::function<QString()> value;
    };

    QWidget* add(const QString& label, const QString& help, Option option);
    QWidget* addNumber(const char* flag, const QString& label, const QString& help, int most, const QString& usual,
                       const QString& suffix = {});
    QComboBox* addChoice(const char* flag, const QString& label, const QString& help,
                         const QList<std::pair<QString, QString>>& choices);
    void addModelChoice(const char* flag, const QString& label, const QString& help, const QString& usual);
    /// Without a filter, of a folder.
    QWidget* addPath(const char* flag, const QString& label, const QString& help, const QString& filter = {});

    const ModelList& m_models;
    QFormLayout* m_form;
    std::vector<Option> m_options;
    QWidgetList m_onlyFromNothing;
};

} // namespace weedscope::ui
