"""The cosmological models that the emulators stand for: their inputs, and CAMB's answers at a point."""

import camb
import numpy as np


class Lcdm:
    """Lensed spectra of flat LCDM with N_eff and A_L, on CAMB's defaults with one 0.06 eV neutrino."""

    name = "lcdm"
    spectra = ["TT", "TE", "EE", "BB"]
    components = 72
    terms = 600
    # Each derived parameter, and the number of terms in its own polynomial.
    derived = {"H0": 130, "sigma8": 90, "age": 40, "rdrag": 25, "zre": 60}
    logarithmic = False
    lmax = 4100
    nodes = 800
    box = {
        "ln_ombh2": (np.log(0.019), np.log(0.026)),
        "ln_omch2": (np.log(0.08), np.log(0.18)),
        "thetastar": (1.03, 1.05),
        "nnu": (1.5, 6.0),
        "tau": (0.02, 0.12),
        "logA_minus_2tau": (2.75, 3.15),
        "ns": (0.82, 1.15),
        "Alens": (0.4, 1.6),
    }
    slow_inputs = 5

    def covers(self, _slow):
        return True

    def run(self, slow, rng):
        """Yields (inputs, D_l / (A_s e^-2tau), derived) for several draws of the inputs that reuse the transfer functions."""
        ln_ombh2, ln_omch2, theta, nnu, tau = slow
        params = camb.set_params(
            ombh2=np.exp(ln_ombh2), omch2=np.exp(ln_omch2), thetastar=theta / 100, nnu=nnu, tau=tau, mnu=0.06,
            lmax=4200, lens_potential_accuracy=4, theta_H0_range=(10, 200), WantTransfer=True,
        )
        results = camb.get_transfer_functions(params, only_time_sources=True)
        background = results.get_derived_params()
        zre = results.Params.Reion.get_zre(results.Params)
        for _ in range(2):
            amplitude, ns = rng.uniform(*self.box["logA_minus_2tau"]), rng.uniform(*self.box["ns"])
            results.power_spectra_from_transfer(power_law(1e-10 * np.exp(amplitude + 2 * tau), ns))
            derived = [params.H0, results.get_sigma8_0(), background["age"], background["rdrag"], zre]
            for alens in rng.uniform(*self.box["Alens"], 3):
                tt, ee, bb, te = results.get_partially_lensed_cls(alens, lmax=self.lmax, CMB_unit="muK")[2:].T
                yield [*slow, amplitude, ns, alens], np.array([tt, te, ee, bb]) / (0.1 * np.exp(amplitude)), derived


class Chu2003:
    """Unlensed TT of the flat model of Chu, Kaplinghat & Knox (2003)."""

    name = "chu2003"
    spectra = ["TT"]
    components = 40
    terms = 280
    derived = {"sigma8": 70, "age": 30}
    logarithmic = True
    lmax = 4000
    nodes = 800
    box = {
        "ln_omegab": (np.log(0.012), np.log(0.034)),
        "ln_omegad": (np.log(0.045), np.log(0.26)),
        "thetas": (0.564, 0.641),
        "zre": (6.0, 47.0),
        "ns": (0.76, 1.42),
    }
    slow_inputs = 4

    @staticmethod
    def background(slow):
        """Omega_Lambda, h and tau, from the acoustic angle of Hu et al. (2001) and eq. 4."""
        wb, wd, theta, z = np.exp(slow[0]), np.exp(slow[1]), slow[2], slow[3]
        wm = wb + wd
        c1, c2 = 0.0783 * wb**-0.24 / (1 + 39.5 * wb**0.76), 0.56 / (1 + 21.1 * wb**1.8)
        zstar = 1.008 * (1 + 0.00124 * wb**-0.74) * (1 + c1 * wm**c2)
        baryons, radiation = 30 * wb / zstar, 0.042 * zstar / wm
        horizon = np.log((np.sqrt(1 + baryons) + np.sqrt(baryons * (1 + radiation))) / (1 + np.sqrt(radiation * baryons)))
        omegam = np.exp((180 * horizon / (172 * np.sqrt(zstar * baryons) * theta) - 1) / 0.085)
        h = np.sqrt(wm / omegam)
        return 1 - omegam, h, 0.038 * wb * h / wm * (np.sqrt(1 - omegam + omegam * (1 + z) ** 3) - 1)

    def covers(self, slow):
        """The paper's prior, with a margin so that its edges are interpolated."""
        omegal, h, tau = self.background(slow)
        return -0.1 < omegal < 0.91 and 0.43 < h < 0.99 and tau < 0.95

    def run(self, slow, rng):
        _, h, tau = self.background(slow)
        params = camb.CAMBparams()
        params.set_cosmology(
            H0=100 * h, ombh2=np.exp(slow[0]), omch2=np.exp(slow[1]), zrei=slow[3],
            mnu=0, num_massive_neutrinos=0, nnu=3.04, YHe=0.24, TCMB=2.728,
        )
        params.Reion.include_helium_fullreion = False
        params.DoLensing = False
        params.set_for_lmax(self.lmax, lens_potential_accuracy=0)
        params.set_matter_power(redshifts=[0], kmax=2, nonlinear=False, silent=True)
        results = camb.get_transfer_functions(params)
        age = results.get_derived_params()["age"]
        for ns in rng.uniform(*self.box["ns"], 5):
            # sigma8 is stored at A_s = 1e-9.
            results.power_spectra_from_transfer(power_law(1e-9, ns))
            tt = results.get_unlensed_scalar_cls(self.lmax, CMB_unit="muK")[2:, 0]
            yield [*slow, ns], np.array([tt]) * np.exp(2 * tau), [results.get_sigma8_0(), age]


def power_law(amplitude, tilt):
    power = camb.InitialPowerLaw()
    power.set_params(As=amplitude, ns=tilt)
    return power


MODELS = {model.name: model for model in (Lcdm(), Chu2003())}
