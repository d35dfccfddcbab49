# Builds and verifies the team's environment on each host, and reports "changed" only when tfenv changed it.
#
#   ansible-playbook -i hosts playbook.yml -e tfenv_project=/path/to/checkout
#
# Each host needs tfenv (see onboard.sh) and a checkout with tfenv.toml and lockfiles/.
- name: TensorFlow from the team's lock
  hosts: all
  gather_facts: false
  vars:
    tfenv_command: tfenv
    tfenv_options: ["--require-gpu"]
  tasks:
    - name: Create and verify the environment
      ansible.builtin.command:
        argv: "{{ [tfenv_command, 'create', '--json'] + tfenv_options }}"
        chdir: "{{ tfenv_project }}"
      register: tfenv_run
      # The output is one JSON object even on failure, and has "changed" if the environment was built.
      changed_when: tfenv_run.stdout | default('{}', true) | from_json | dict2items | selectattr('key', 'eq', 'changed') | map(attribute='value') is any

    - name: Show what was proven
      ansible.builtin.debug:
        msg: "{{ (tfenv_run.stdout | from_json).verification.summary }}"
      when: not ansible_check_mode
