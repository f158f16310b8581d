#pragma once

#include "ui/session/workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QRadioButton;

namespace weedscope::ui {

class WeedCocoForm;

/// Asks what to export and where, and starts it.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// A map in the export shows what `map` does.
    ExportDialog(Workspace& workspace, const MapChoice& map, const QString& kind, QString folder, QWidget* parent);

    [[nodiscard]] QString kind() const;
    [[nodiscard]] QString folder() const;
    void accept() override;

private:
    [[nodiscard]] const ExportKind& chosen() const;
    [[nodiscard]] Filter filter() const;
    [[nodiscard]] QString path() const;
    void showKind();
    void browse();

    Workspace& m_workspace;
    MapChoice m_map;
    QString m_folder;
    QFormLayout* m_form;
    QComboBox* m_kind;
    QRadioButton* m_everything;
    QRadioButton* m_filtered;
    QLabel* m_description;
    QLineEdit* m_path;
    QLineEdit* m_title;
    QCheckBox* m_treatment;
    QCheckBox* m_comparison;
    WeedCocoForm* m_facts;
    QLabel* m_problem;
};

} // namespace weedscope::ui
