#pragma once

#include "ui/session/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QListWidget;
class QPushButton;
class QSettings;
class QSpinBox;

namespace weedscope::ui {

class ModelList;

/// What to measure, and the buttons that do it. The choices are remembered from one bench to the next.
class BenchForm : public QWidget {
    Q_OBJECT

public:
    BenchForm(Workspace& workspace, ModelList& models, QSettings& settings);

    [[nodiscard]] BenchRequest request() const;
    void addModel(const QString& file);
    void chooseLabels(const QString& source);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* numberBoxes(const char* name, const std::vector<int>& numbers, const std::vector<int>& usual,
                         QList<QCheckBox*>& boxes);
    void listModels(const QStringList& ticked);
    void listEngines();
    void askForLabels();
    void remember() const;
    void check();
    void showState();

    Workspace& m_workspace;
    ModelList& m_modelList;
    QSettings& m_settings;
    QListWidget* m_engines;
    QListWidget* m_models;
    QList<QCheckBox*> m_batches;
    QList<QCheckBox*> m_threads;
    QDoubleSpinBox* m_seconds;
    QSpinBox* m_repeats;
    QComboBox* m_labels;
    QComboBox* m_meters;
    QPushButton* m_run;
    QPushButton* m_check;
    QLabel* m_duration;
};

} // namespace weedscope::ui
